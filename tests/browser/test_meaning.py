"""Search by meaning on the Topics page, with a tiny model in a folder and a hub that is down."""

from playwright.sync_api import expect

from benchmarks.driving.driver import Server
from benchmarks.driving.topics_page import enter, open_view
from rtm_explorer.storage.workspace import Workspace
from tests.rtm.meaning.tiny import Hub, save_model


def test_meaning_is_fetched_only_on_the_click_and_outlasts_a_restart(analyse, visit, tmp_path):
    analyse("interviews", workspace=Workspace.at(tmp_path / "workspace"))
    save_model(tmp_path / "own")
    hub = Hub(tmp_path / "own")
    hub.is_down = True
    environment = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": hub.url, "no_proxy": "127.0.0.1"}
    with hub, Server(tmp_path / "workspace", environment=environment) as server:
        app = visit(server)
        page, cards = app.page, app.page.locator("article blockquote")
        app.open("Topics")
        open_view(app, "By meaning")
        expect(
            page.get_by_text("downloads the English model all-MiniLM-L6-v2 (91 MB)")
        ).to_be_visible()
        page.get_by_label("Question or subject").fill("coffee")
        app.click("Find passages")
        expect(page.get_by_role("heading", name="Without meaning")).to_be_visible()
        assert hub.requests == []

        app.click("Read the text for meaning")
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
        expect(cards.first).to_contain_text("coffee")

        app.choose("Meaning model", "A folder of my own")
        page.get_by_label("The model's folder").fill(f'"{tmp_path / "own"}"')
        app.click("Read the text for meaning")
        expect(page.get_by_role("heading", name="Closest in meaning")).to_be_visible()
        expect(cards).to_have_count(8)
        enter(app, "Question or subject", "rent")
        example = cards.first.inner_text()
        app.click("More like this")
        expect(page.get_by_text(f"More like “{example[:30]}")).to_be_visible()
        alike = cards.all_inner_texts()
        assert example not in alike

        server.restart()
        page.reload()
        expect(cards).to_have_text(alike)
        assert len(hub.requests) == 1
        hub.shutdown()
