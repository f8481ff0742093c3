from playwright.sync_api import expect

from benchmarks.driving.text_page import (
    choose_source,
    figure,
    open_tab,
    paste,
    press_analyse,
    start_sample,
    upload,
)
from rtm_explorer.features.text import tables


def marked(app, kind):
    return app.page.locator(f".marked .{kind}").all_inner_texts()


def written(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def test_one_button_analyses_a_sample_and_reports_the_librarys_numbers(app, analyse):
    start_sample(app, "bulletin")
    corpus = analyse("bulletin").corpus
    expect(figure(app, "Words read")).to_have_text(f"{corpus.n_tokens:,}")
    expect(figure(app, "Passages")).to_have_text(str(corpus.n_passages))
    expect(app.page.get_by_role("row", name="Stop words")).to_contain_text(
        f"{tables.word_classes(corpus)[0][1]:,}"
    )
    open_tab(app, "Documents")
    assert marked(app, "modelled") == [corpus.wording(at, at) for at in corpus.content.tokens]


def test_bad_input_names_its_cause_and_earlier_work_stays(app, tmp_path):
    paste(app, "The mill burned down. The mill was rebuilt.")
    paste(app, "abcababc")
    expect(app.page.get_by_role("alert")).to_contain_text("only one word long")
    (tmp_path / "noise.txt").write_bytes(bytes(range(256)) * 8)
    upload(app, tmp_path / "noise.txt")
    expect(app.page.get_by_role("alert").last).to_contain_text("noise.txt: The file holds binary")
    open_tab(app, "What was read")
    expect(figure(app, "Words read")).to_have_text("8")

    choose_source(app, "Paste text")
    expect(app.page.get_by_role("textbox", name="Your text")).to_have_value("abcababc")
    app.click("Options")
    app.choose("Units", "characters")
    app.page.keyboard.press("Escape")
    press_analyse(app)
    expect(figure(app, "Characters read")).to_have_text("8")


def test_the_report_names_all_that_was_left_out(app, inputs):
    upload(app, inputs / "emptied-row.csv", inputs / "mac-folder.zip")
    expect(figure(app, "Documents")).to_have_text("5")
    for what, why in [
        ("torn.pdf", "damaged"),
        (".DS_Store", "system"),
        ("csv, 2", "No words left"),
    ]:
        expect(app.page.get_by_role("row").filter(has_text=what)).to_contain_text(why)
    with app.page.expect_download() as download:
        app.click("Download this report")
    assert "torn.pdf" in download.value.path().read_text("utf-8-sig")


def test_a_folders_subfolders_become_metadata(app, tmp_path):
    for year, text in (("1901", "The mill burned down."), ("1902", "The mill was rebuilt.")):
        (tmp_path / "letters" / year).mkdir(parents=True)
        written(tmp_path / "letters" / year, "a.txt", text)
    upload(app, tmp_path / "letters")
    expect(figure(app, "Years")).to_have_text("1901–1902")


def test_an_ambiguous_date_is_asked_about_and_columns_can_be_changed(app, tmp_path):
    rows = (
        "date,title,text\n03/04/1990,Heavy rain,It rained all day.\n05/06/1991,Deep snow,It snowed."
    )
    upload(app, written(tmp_path, "days.csv", rows))
    expect(app.page.get_by_role("alert")).to_contain_text("is 03/04/1990 on 3 April or 4 March?")
    app.click("3 April (day first)")
    expect(figure(app, "Years")).to_have_text("1990–1991")
    open_tab(app, "Files and columns")
    app.choose("Role of column 2", "Text")
    app.choose("Role of column 3", "Metadata")
    app.click("Read again and analyse")
    expect(app.page.get_by_role("row").nth(1).get_by_role("cell").nth(1)).to_have_text("1990-04-03")
    expect(app.page.get_by_role("row").nth(1).get_by_role("cell").nth(2)).to_have_text("Heavy rain")


def test_a_surveys_questions_are_asked_about_and_a_role_moves_to_another_column(app, tmp_path):
    rows = (
        "Sent,Seen,What troubles you?,What would help?\n"
        "1990-03-04,1990-03-09,The ferry is late in winter.,Run a later bus to the harbour.\n"
        "1991-05-06,1991-05-07,The library closes too early.,Open the library on a Sunday."
    )
    upload(app, written(tmp_path, "survey.csv", rows))
    expect(figure(app, "Documents")).to_have_text("4")
    app.click("All of one person's answers")
    expect(figure(app, "Documents")).to_have_text("2")
    open_tab(app, "Files and columns")
    app.choose("Role of column 2", "Date")
    app.click("Read again and analyse")
    first_date = app.page.get_by_role("row").nth(1).get_by_role("cell").nth(1)
    expect(first_date).to_have_text("1990-03-09")
    app.click("Choose the roles automatically")
    expect(first_date).to_have_text("1990-03-04")


def test_the_preview_follows_the_settings_before_they_are_applied(app, inputs, tmp_path):
    upload(app, inputs / "interview.vtt")
    open_tab(app, "Preparation")
    assert marked(app, "modelled") == ["grow", "farm", "coast"]
    app.choose("Speakers to leave out", "Interviewer")
    app.page.keyboard.press("Escape")
    assert marked(app, "removed") == "Where did you grow up".split()

    app.click("Edit the stop list")
    stop_list = written(tmp_path, "stop.txt", "\ufeffon\r\na\r\nfarm\r\n")
    app.page.locator("input[type=file]").set_input_files(stop_list)
    expect(app.page.locator(".marked .modelled")).to_have_text(["near", "the", "coast"])
    app.page.keyboard.press("Escape")

    fewest = app.page.get_by_role("textbox", name="Fewest uses of a word")
    fewest.fill("9")
    fewest.press("Enter")
    expect(app.page.get_by_role("alert")).to_contain_text("“Fewest uses of a word”")
    fewest.fill("1")
    fewest.press("Enter")
    app.settle()
    app.click("Apply and analyse again")
    open_tab(app, "What was read")
    expect(figure(app, "Modelled")).to_have_text("3")
    open_tab(app, "Documents")
    assert marked(app, "modelled") == ["near", "the", "coast"]


def test_marks_land_on_the_right_characters(app, inputs):
    upload(app, inputs / "notepad-utf16.txt")
    open_tab(app, "Documents")
    assert marked(app, "modelled") == ["café", "opened", "İzmir"]


def test_markup_is_shown_as_typed_and_fetches_nothing(app, inputs, tmp_path):
    markup = (inputs / "markup.txt").read_text().splitlines()[0]
    name = "<b>__x__ $y$.csv"
    upload(app, written(tmp_path, name, f"text,{markup[:33]},speaker\n{markup},{markup},{markup}"))
    expect(app.page.get_by_role("heading", name=name)).to_be_visible()
    for tab, count in (("Documents", 2), ("Files and columns", 3), ("Preparation", 0)):
        open_tab(app, tab)
        expect(app.page.get_by_role("cell", name=markup, exact=True)).to_have_count(count)
        expect(app.page.locator("[data-testid=stMain] :is(b, img, .katex)")).to_have_count(0)
    expect(app.page.locator(".marked")).to_have_text(markup * 2)
