from pathlib import Path
from xml.etree import ElementTree

import openpyxl
from PIL import Image
from playwright.sync_api import expect

from fakecoin.files import read_study
from fakecoin.study.analysis import tossers_of
from fakecoin.study.planning import Plan

NAME = "<img src=x onerror=document.title='run'> **B**"
TRICK = f"person,start,sequence\nTosser A,h,{'hhtt' * 50}\n{NAME},h,{'hhhhhtttttt' * 40}\n"


def verdict(page):
    return page.locator(".st-key-verdict")


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).first.click()
    path = Path(folder) / started.value.suggested_filename
    started.value.save_as(path)
    return path


def test_the_page_opens_on_the_thesis_and_keeps_its_choices_in_the_address(app, visit):
    page = visit(f"{app.url}/study?view=Evidence&same_side=60&without=DavidKL")
    expect(verdict(page)).to_contain_text("119,234 tosses by 13 tossers")
    expect(verdict(page)).to_contain_text("The priors have been changed")

    page.get_by_text("Change the priors").click()
    page.get_by_role("button", name="Back to the usual priors").click()
    expect(verdict(page)).not_to_contain_text("The priors have been changed")

    page.get_by_text("Published", exact=True).click()
    expect(verdict(page)).to_contain_text("the priors that Bartoš et al. published")

    page.get_by_text("A simulated study").click()
    expect(verdict(page)).to_contain_text("28,800 tosses by 12 tossers")
    assert "data=simulated" in page.url
    assert "same_side" not in page.url


def test_an_upload_is_analysed_downloaded_and_carried_to_the_audit(app, visit, tmp_path):
    (tmp_path / "mine.csv").write_text(TRICK)
    page = visit(f"{app.url}/study?data=upload&view=Download")
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.csv")
    expect(verdict(page)).to_contain_text(f"The clearest case is {NAME}")

    tidy = read_study([download(page, "Tidy data", tmp_path)]).study
    assert [len(trial.landings) for trial in tidy.trials] == [200, 440]
    sheet = openpyxl.load_workbook(download(page, "Tables", tmp_path))["Same side by tosser"]
    assert [cell.value for cell in sheet[3][:3]] == [NAME, 361, 440]

    report = visit(download(page, "Report", tmp_path).as_uri(), offline=True)
    expect(report.locator(".ytick", has_text="<img src=x").first).to_be_visible()
    expect(report.get_by_role("rowheader", name=NAME).first).to_be_visible()
    expect(report.get_by_text("Look again. Made-up trials").first).to_be_visible()
    assert report.title() == "Toss study report"
    assert download(report, "Download the chart as SVG", tmp_path).read_text().startswith("<svg")

    page.get_by_role("link", name="Audit", exact=True).click()
    expect(page.get_by_text("640 tosses in 2 trials").first).to_be_visible()


def test_the_planner_answers_and_its_chart_downloads(app, visit, tmp_path):
    page = visit(f"{app.url}/study?view=Plan&plan_tossers=10", color_scheme="dark")
    answer = page.locator(".st-key-plan")
    expect(answer).to_contain_text("Too few tossers")
    page.get_by_label("True same-side rate (%)").fill("55")
    page.keyboard.press("Enter")
    expect(answer).to_contain_text(f"{Plan(10, 0.55, 0.016).size.tosses_each:,} tosses each")

    expect(page.locator(".js-plotly-plot .point")).to_be_visible()
    svg, png = (
        download(page, f"Download the chart as {kind}", tmp_path) for kind in ("SVG", "PNG")
    )
    assert svg.name == "chance-of-strong-evidence.svg"
    assert "Tosses each" in "".join(ElementTree.parse(svg).getroot().itertext())
    assert Image.open(png).convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_a_tosser_left_out_is_in_no_download(app, visit, tmp_path):
    page = visit(f"{app.url}/study?data=simulated&view=Download&without=Tosser+C&without=Tosser+F")
    for label in "Tidy data", "For R, JASP":
        tossers = tossers_of(read_study([download(page, label, tmp_path)]).study)
        assert {name[-1] for name in tossers} == set("ABDEGHIJKL")
    report = download(page, "Report", tmp_path).read_text(encoding="utf-8")
    audit = report.partition("<h2>Audit</h2>")[2].partition("<h2>Rates</h2>")[0]
    assert ("Tosser E" in audit, "Tosser C" in audit, "Tosser F" in audit) == (True, False, False)
