import numpy as np
from playwright.sync_api import expect

from fakecoin.files.export import study_to_csv
from fakecoin.flips import to_text
from fakecoin.study.data import Study
from tests.audit.studies import honest, trial


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").last.set_input_files(file)


def test_every_view_shows_the_simulated_study(app, visit):
    page = visit(f"{app.url}/audit")
    expect(page.get_by_text("Tosser H has trials that look made up")).to_be_visible()
    details = page.get_by_role("button", name="Details")
    expect(details).to_have_count(4)  # They may be drawn in any order.
    details.first.click()
    expect(page.get_by_text("The least coin-like is Tosser C")).to_be_visible()
    for view, last_words in {
        "Duplicates": "swapped back",
        "Variation between trials": "two-sided chi-squared test",
        "Video check": "A better fit. Above: Tosser A, trial 8",
    }.items():
        page.get_by_role("radio", name=view).click()
        expect(page.get_by_text(last_words)).to_be_visible()


def test_uploaded_trials_and_recodings_are_audited_with_names_kept_as_text(app, visit):
    trials = honest(np.random.default_rng(1), 2, 4)
    trials.append(trial("**B** <i>", 1, trials[0].landings))
    page = visit(f"{app.url}/audit?data=upload")
    upload(page, "study.csv", study_to_csv(Study(tuple(trials))))
    expect(page.get_by_text("**B** <i>, trial 1 shares 100 tosses")).to_be_visible()

    page.get_by_role("radio", name="Video check").click()
    expect(page.locator("input[type=file]")).to_have_count(2)
    seen = to_text(trials[1].landings ^ (np.arange(100) == 40))
    upload(page, "recoded.csv", f"person,sequence_id,sequence\nTosser 0,2,{seen}\n".encode())
    expect(page.locator(".strip .mark")).to_have_count(1)
    page.get_by_role("radio", name="Summary").click()
    expect(page.get_by_role("button", name="Download the findings")).to_be_visible()
    expect(page.get_by_text("differ in 1 of 100 aligned places")).to_be_visible()

    # The re-codings outlast a refresh, and belong to this study alone.
    page.reload()
    expect(page.get_by_text("differ in 1 of 100 aligned places")).to_be_visible()
    page.get_by_role("button", name="Remove this file").click()
    expect(page.get_by_role("button", name="Download a template")).to_be_visible()
    upload(page, "other.csv", study_to_csv(Study(tuple(honest(np.random.default_rng(2), 2, 4)))))
    expect(page.get_by_text("other.csv: 800 tosses kept")).to_be_visible()
    expect(page.get_by_role("button", name="Download the findings")).to_be_visible()
    expect(page.get_by_text("aligned places")).to_have_count(0)
