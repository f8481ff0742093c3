"""A choice that carries from page to page is named rightly on each."""

import pytest

from benchmarks.driving.text_page import open_tab, start_sample

pytestmark = pytest.mark.thorough


def test_each_page_names_the_document_that_was_chosen_on_another(app):
    start_sample(app, "sotu")
    app.open("Trees")
    app.choose("Document", "1862 Lincoln")
    for title in ["Particles", "Changes", "Trees", "Particles"]:
        app.open(title)
        assert app.chosen("Document") == "74. 1862 Lincoln (1862-12-01)", title


def test_each_page_names_the_model_that_was_chosen_on_another(app):
    start_sample(app, "sotu")
    app.open("Train")
    open_tab(app, "Stability")
    app.choose("Model", "LDA")
    for title in ["Topics", "Train", "Topics"]:
        app.open(title)
        assert app.chosen("Model") == "LDA", title
