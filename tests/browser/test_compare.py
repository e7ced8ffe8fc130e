import csv

from playwright.sync_api import expect

from fakecoin.detect.evaluation.recorded import recorded


def row(page, table, method):
    return page.get_by_role("table", name=table).get_by_role("row").filter(has_text=method).last


def rows_of(download):
    return csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())


def test_it_opens_on_the_recorded_benchmark_and_every_chart_draws(app, visit):
    page = visit(f"{app.url}/compare?first=199")
    page.get_by_text("Show all 13 methods").click()
    caught = recorded()["methods"]["static"]["at"]["199"]["caught"]["value"]
    expect(row(page, "Share caught", "Static covariances")).to_contain_text(f"{caught:.0%}")
    for chart, caption in {
        "ROC": "Higher is better",
        "Until caught": "Watching every flip",
        "Calibration": "too cautious",
        "Guesses": "make no guesses",
        "Speed": "processor time",
        "By study": "left out of the fitting",
    }.items():
        page.get_by_role("radio", name=chart).click()
        expect(page.get_by_text(caption)).to_be_visible()

    page.get_by_role("radio", name="Your last game").click()
    page.get_by_role("textbox").fill("HT" * 25)
    page.keyboard.press("Enter")
    expect(page.get_by_text("called fake by 13 of 13 methods")).to_be_visible()
    expect(row(page, "Verdicts", "Varga")).to_contain_text("Longest run 1; fake below 4")


def test_an_uploaded_file_is_compared_and_its_verdicts_download_as_text(app, visit):
    page = visit(f"{app.url}/compare?view=upload")
    content = f"id,label,flips\n=1+1,fake,{'HT' * 20}\n<b>,fake,{'H' * 25}\nC,real,HTT\n"
    page.locator("input[type=file]").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": content.encode()}
    )
    expect(page.get_by_text("Caught: =1+1, <b>.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Measures (CSV)").click()
    assert [one["longest_run"] for one in rows_of(download)] == ["1", "25", "2"]

    page.get_by_role("radio", name="Best method").click()
    expect(row(page, "Share caught", "Learned filter")).to_contain_text("100%")
    page.get_by_role("radio", name="All verdicts").click()
    expect(row(page, "Called fake", "Runs test")).to_contain_text("too short to tell")
    with page.expect_download() as download:
        page.get_by_role("button", name="Verdicts and scores").click()
    assert [(one["id"], one["varga"]) for one in rows_of(download)] == [
        ("'=1+1", "fake"),
        ("<b>", "not caught"),
        ("C", "too short to tell"),
    ]
