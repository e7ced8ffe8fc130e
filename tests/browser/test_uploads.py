import base64
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError, expect

SAMPLES = Path(__file__).parents[1] / "samples"
OVERWRITE_FILES = """(packed) => new Promise((done) => {
  indexedDB.open("fakecoin").onsuccess = ({ target }) => {
    const files = target.result.transaction("files", "readwrite").objectStore("files");
    files.openCursor().onsuccess = ({ target }) => target.result?.update(packed);
    files.count().onsuccess = ({ target }) => {
      files.transaction.oncomplete = () => done(target.result);
    };
  };
})"""


def test_files_are_explained_corrected_and_kept_across_pages(app, visit):
    page = visit(f"{app.url}/study?data=upload")
    odd_name = "**b** :red[old].txt"
    page.locator("input[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": content}
            for name, content in [
                ("letters.csv", (SAMPLES / "other-letters.csv").read_bytes()),
                (odd_name, b" "),
            ]
        ]
    )
    expect(page.get_by_role("alert").filter(has_text="It is empty")).to_contain_text("**b**")

    page.get_by_role("button", name="K is heads, M is tails").click()
    expect(page.get_by_text("letters.csv: 160 tosses kept")).to_be_visible()
    expect(page.get_by_text("The stray character “f” was skipped: 14 (lines 2–5)")).to_be_visible()
    page.get_by_role("button", name="Remove this file").first.click()
    expect(page.get_by_text("It is empty")).to_be_hidden()

    page.get_by_text("More corrections").click()
    page.get_by_label("For a failed toss").fill("F")
    page.get_by_role("button", name="Read it again").click()
    corrected = page.get_by_text("Failed tosses were left out: 14 (lines 2–5)")
    expect(corrected).to_be_visible()

    page.get_by_role("link", name="Audit", exact=True).click()
    page.wait_for_url("**/audit*")
    expect(page.get_by_text("Does a coin land")).to_be_hidden()
    expect(corrected).to_be_visible()


def test_many_files_leave_the_verdict_on_the_screen(app, visit):
    page = visit(f"{app.url}/study?data=upload")
    files = [SAMPLES / name for name in ("trials.csv", "counts.csv", "no-start-side.csv")]
    page.locator("input[type=file]").set_input_files(files)
    expect(page.locator(".st-key-verdict h3")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("1 file worth a look")).to_be_visible()
    page.get_by_text("Check or correct them").click()
    page.get_by_role("button", name="All started heads up").click()
    expect(page.get_by_text("1 file worth a look")).to_be_hidden()
    expect(page.get_by_text("See how a file was read")).to_be_visible()


def test_a_kept_file_is_not_read_if_it_comes_back_changed_or_too_large(app, visit):
    page = visit(f"{app.url}/study?data=upload")
    page.locator("input[type=file]").set_input_files(SAMPLES / "trials.csv")
    expect(page.get_by_text("trials.csv: 160 tosses kept")).to_be_visible()
    for size, words in (9, "no longer has it"), (201 * 2**20, "server is at its limit"):
        packed = base64.b64encode(zlib.compress(b"h" * size, 1)).decode()
        assert any(page.evaluate(OVERWRITE_FILES, packed) for _ in range(200))
        page.reload()
        expect(page.get_by_text(words)).to_be_visible()


def test_pasted_cells_are_shown_and_their_roles_and_names_changed_in_place(app, visit):
    page = visit(f"{app.url}/study?data=upload")
    page.get_by_text("Or paste them").click()
    page.get_by_label("Pasted text").fill(
        "name\tmetal\tstart\tsequence\n"
        "Tosser A\t<b>brass</b>\th\thhthhtthht\n"
        "Tosser A2\tsteel\tt\tttthhhthth\n"
    )
    page.get_by_role("button", name="Read the text").click()
    expect(page.get_by_text("2 tossers, 11 heads, 10 on the same side")).to_be_visible()
    expect(page.get_by_text("<b>brass</b>")).to_be_visible()

    def choose(box, option):
        """A list closes if anything scrolls, as a box that is still unfolding does."""
        for _ in range(10):
            page.get_by_role("combobox", name=box).fill("")
            page.get_by_role("combobox", name=box).press_sequentially(option)
            with suppress(TimeoutError):
                return page.get_by_role("option", name=option, exact=True).click(timeout=2000)
        pytest.fail(f"{option} was never offered.")

    choose("metal", "Coin")
    expect(page.get_by_text("2 tossers, 2 coins, 11 heads")).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.get_by_text("20 tosses by 2 tossers with 2 coins")).to_be_visible()
    page.get_by_text("Merge names").click()
    choose("This person or coin", "Tosser A2")
    choose("is the same as", "Tosser A")
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.get_by_text("1 tosser, 2 coins, 11 heads")).to_be_visible()
