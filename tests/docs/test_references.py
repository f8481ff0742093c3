"""Whatever the docs point to exists, and whatever is public is in the reference."""

import pkgutil
import re
from importlib import import_module
from itertools import pairwise

import pytest

from rtm_explorer.cli import COMMANDS, main
from tests.docs.pages import PAGES, ROOT, blocks, inline, name_of

REFERENCE = "\n".join(page.read_text("utf-8") for page in PAGES if page.parent.name == "reference")
DOTTED_NAME = re.compile(r"(rtm|filters|sample_corpora|rtm_explorer)(\.\w+)+")
PATH = re.compile(r"(\.ci|benchmarks|docs|filters|pages|rtm|rtm_explorer|sample_corpora|tests)/\S*")
SHORT_NAMES = {"explore": "rtm.explore", "evaluation": "rtm.evaluation"}

each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


def anchors(page):
    pairs = pairwise(blocks(page))
    titles = [title.content for start, title in pairs if start.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each link and image."""
    for part in inline(page, "link_open", "image"):
        path, _, anchor = (part.attrs.get("href") or part.attrs["src"]).partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page_and_every_image_is_shown():
    assert set(PAGES[1:]) <= {target for target, _ in links(ROOT / "README.md")}
    linked = {target for page in PAGES for target, _ in links(page)}
    assert set(ROOT.glob("docs/images/*")) <= linked


@each_page
def test_named_functions_and_files_exist(page):
    for code in (span.content for span in inline(page, "code_inline")):
        short, dot, rest = code.partition(".")
        if name := DOTTED_NAME.match(SHORT_NAMES.get(short, short) + dot + rest):
            pkgutil.resolve_name(name[0])
        elif PATH.fullmatch(code):
            assert any(ROOT.glob(code.replace("NAME", "*"))), code


def test_the_code_names_only_pages_that_exist():
    folders = ["benchmarks", "filters", "pages", "rtm", "rtm_explorer", "sample_corpora"]
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    named = {
        name for path in sources for name in re.findall(r"docs/\S+\.md", path.read_text("utf-8"))
    }
    assert named <= set(map(name_of, PAGES))


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/guides/*.md")), ids=name_of)
def test_guides_hold_no_code_and_no_symbols(page):
    assert not inline(page, "code_inline")
    assert not [block for block in blocks(page) if block.type in ("fence", "code_block")]
    assert not re.findall("[α-ωΑ-Ω√]", page.read_text("utf-8"))


@pytest.mark.parametrize(
    "module", ["rtm", "rtm.explore", "rtm.evaluation", "filters", "sample_corpora"]
)
def test_every_public_name_is_in_the_reference(module):
    prefix = module.removeprefix("rtm.")
    names = [f"{prefix}.{name}" for name in import_module(module).__all__]
    assert names
    assert [name for name in names if not re.search(rf"\b{re.escape(name)}\b", REFERENCE)] == []


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_every_command_and_flag_is_in_the_reference(command, capsys):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", capsys.readouterr().out, re.MULTILINE)
    assert flags
    assert [word for word in command + flags if not re.search(f"`{word}[` ]", REFERENCE)] == []
