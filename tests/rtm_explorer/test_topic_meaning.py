"""Topics with meaning in a project: what is stored, said and kept as the text grows."""

import numpy as np

from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.exports.methods import methods
from rtm_explorer.pipeline import growth, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.file_list import FileChange
from sample_corpora import CATALOGUE


def sheet(wave):
    answers = (a for a in CATALOGUE["survey"].load() if a.metadata["wave"] == wave)
    rows = "".join(f'{answer.id},"{answer.text}"\n' for answer in answers)
    return File(f"{wave}.csv", f"id,text\n{rows}".encode())


def quietly(doing, done):
    pass


def with_meaning(project, meaning):
    both = [steps.RTM, steps.LDA]
    requests.apply(project, {step: {"meaning": meaning} for step in both}, both, connect(), quietly)
    return Analysis(project)


def test_meaning_is_described_can_be_taken_back_and_lasts_as_the_text_grows(analyse):
    plain = analyse([sheet("spring")])
    said = methods(plain).paragraph
    assert "treated as short" in said
    assert "The number of topics was that of the communities" in said
    assert "encoder" not in said

    first = with_meaning(plain.project, True)
    model = first[steps.RTM]
    assert model.n_continued_ == 0
    assert f"the encoder {model.meanings_.encoder}" in methods(first).paragraph
    assert "Reimers, N." in str(methods(first).references)
    assert with_meaning(plain.project, False).key(steps.RTM) == plain.key(steps.RTM)
    assert with_meaning(plain.project, True).key(steps.RTM) == first.key(steps.RTM)

    growth.change_files(plain.project, FileChange((sheet("autumn"),)), connect(), quietly)
    grown = Analysis(plain.project)[steps.RTM]
    assert len(grown.meanings_.vectors) == 320
    rows = {document.id: row for row, document in enumerate(grown.corpus_.documents)}
    later = grown.doc_topic_[[rows[document.id] for document in model.corpus_.documents]]
    assert np.mean(later.argmax(axis=1) == model.doc_topic_.argmax(axis=1)) > 0.8
