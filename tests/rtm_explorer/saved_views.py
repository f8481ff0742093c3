"""A project with things in it that a saved view must not give away."""

import json
import re

from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.exports import lesson
from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.analysis import Analysis
from sample_corpora import CATALOGUE

MARKUP = '</script><!--<script><img src="http://127.0.0.1:9/x" onerror="alert(1)">'
SHOWN = "<b>page"
"""The first document."""
SECRET = "The quokka told the zebra where the plutonium is kept."


def lesson_project(analyse, characters=3000):
    text = CATALOGUE["bulletin"].load()[0].text
    page = f"{MARKUP} " + text[: text.index(".", characters) + 1]
    files = [File(f"{SHOWN}.txt", page.encode()), File("z.txt", f"{text}\n\n{SECRET}".encode())]
    project = analyse(files).project
    requests.apply(project, {}, lesson.needs(), connect(None), lambda doing, done: None)
    return Analysis(project)


def payload_of(html):
    return json.loads(re.search(r'id="payload">(.*?)</script>', html)[1])["data"]
