import zipfile

import pandas as pd
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.topics_page import click_pick, open_view, points
from tests.browser.downloads import save


def test_a_comparison_is_chosen_read_kept_and_recorded(app):
    app.open("Text")
    text_page.start_sample(app, "survey")
    app.open("Topics")
    open_view(app, "Effects")
    app.choose("Compare", "party")
    app.choose("Holding constant", "age")
    app.page.reload()
    app.settle()
    expect(app.page.get_by_text("Held constant: age.")).to_be_visible()
    expect(app.page.get_by_text("with no value for “party”")).to_be_visible()

    _, topic, _ = pick = points(app, "effects")[-2]["pick"]
    click_pick(app, "effects", pick)
    expect(app.page.get_by_role("heading", name="Where party is Ratepayers")).to_be_visible()
    expect(app.page.get_by_role("heading", name="Where party is Civic")).to_be_visible()
    sentence = app.page.locator(".rtm-notice.rtm-info").inner_text()

    app.open("Project")
    with zipfile.ZipFile(save(app.page, "Zip file")) as record:
        table = pd.read_csv(record.open("tables/rtm-effects.csv")).set_index(["topic", "level"])
    assert table["sentence"][topic + 1, "Ratepayers"] == sentence
