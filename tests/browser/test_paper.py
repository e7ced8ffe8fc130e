"""A class with no phones, and a class of pairs, from the entrance to the score."""

import json

from playwright.sync_api import expect

from fakecoin.classroom.student import deal
from tests.browser.visitor import (
    button,
    downloaded,
    downloaded_rows,
    expect_flips,
    join,
    second_tab,
)
from tests.chromium import PHONE

FAKE = "HT" * 10


def start_from_paper(visit, app, tasks):
    teacher = visit(f"{app.url}/classroom", reduced_motion="reduce")
    teacher.get_by_role("spinbutton").fill("20")
    teacher.get_by_role("radio", name=tasks).click()
    button(teacher, "No phones").click()
    expect(teacher.get_by_text("Key in a sheet")).to_be_visible()
    return teacher


def upload(teacher, text):
    form = {"name": "form.csv", "mimeType": "text/csv", "buffer": text.encode()}
    teacher.locator("input[type=file]").set_input_files(form)
    button(teacher, "sheets to the room").click()


def go_through(teacher, *steps):
    for step in steps:
        button(teacher, step).click()


def score(run_cli, flips):
    return json.loads(run_cli("score", flips, "--round", "--json")[1])[0]


def test_leaving_takes_along_the_sheets_that_were_read(app, visit):
    teacher = start_from_paper(visit, app, "A secret half")
    form = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Student A " + b"HTTH" * 8}
    teacher.locator("input[type=file]").set_input_files(form)
    expect(button(teacher, "Add 1 sheet")).to_be_visible()
    go_through(teacher, "Done", "Start the reveal", "The detector's guesses")
    expect(teacher.get_by_text("Student A").first).to_be_visible()


def test_sheets_of_unknown_truth_reach_the_reveal_with_names(app, visit, run_cli):
    sheets = {f"Student {n}": deal(str(n), 20) for n in range(1, 5)}
    sheets |= {"Student 5": FAKE, "*Six*": "HHT" * 7, "Student 7": "H" * 20}
    fakers = ["Student 1", "Student 5", "*Six*"]
    teacher = start_from_paper(visit, app, "A secret half")
    assert downloaded(teacher, "A sheet to print").count("<td>") == 20

    upload(teacher, "\n".join(f"{name},{flips}" for name, flips in list(sheets.items())[:5]))
    expect(teacher.get_by_text("5 of 5 finished")).to_be_visible()
    teacher.get_by_label("Name", exact=True).fill("*Six*")
    flips = teacher.get_by_label("Flips", exact=True)
    flips.fill("hhx")
    flips.press("Enter")
    expect(teacher.get_by_text("is not a flip")).to_be_visible()
    flips.fill("hht " * 7)
    flips.press("Enter")
    expect(teacher.get_by_text("Added *Six*, with 21 flips")).to_be_visible()
    expect(teacher.locator(".st-key-name-1 input")).to_be_focused()
    teacher.keyboard.type("Student 7")
    teacher.keyboard.press("Tab")
    teacher.keyboard.type("1" * 20 + "\n")
    expect(teacher.get_by_text("7 of 7 finished")).to_be_visible()

    caught = {name for name, flips in sheets.items() if score(run_cli, flips)["caught_at"]}
    go_through(teacher, "Done", "Start the reveal", "The detector's guesses")
    expect(teacher.get_by_text(f"has caught {len(caught)} ")).to_be_visible()
    assert set(teacher.locator("li.fake bdi").all_inner_texts()) == caught
    go_through(teacher, "Own up")
    expect(button(teacher, "All the rest tossed")).to_be_visible()
    go_through(second_tab(teacher), *fakers)
    expect(teacher.locator(".st-key-fit [kind=primary]")).to_have_count(3)
    go_through(teacher, "All the rest tossed", "The truth")
    right = sum((name in caught) == (name in fakers) for name in sheets)
    expect(teacher.get_by_text(f"It was right about {right} of 7")).to_be_visible()
    go_through(teacher, "The best fakers", "Shared habits")
    rows = downloaded_rows(teacher, "Download as CSV")
    assert {row["id"]: (row["flips"], row["label"] == "fake") for row in rows} == {
        name: (flips, name in fakers) for name, flips in sheets.items()
    }


def test_pairs_from_a_form_and_a_phone_are_told_apart(app, visit, run_cli):
    pairs = {f"Group {n}": (deal(f"real {n}", 20), deal(f"fake {n}", 20)) for n in range(5)}
    teacher = start_from_paper(visit, app, "Pairs")
    rows = (f"{name},{real},{fake}" for name, (real, fake) in pairs.items())
    upload(teacher, "\n".join(["Name,Real flips,Fake flips", *rows]))
    expect(teacher.get_by_text("5 of 5 finished")).to_be_visible()
    go_through(teacher, "Done")

    code = teacher.locator(".class-code").inner_text()
    phone = join(visit(f"{app.url}/classroom?room={code}", **PHONE))
    pairs["Student 1"] = real, fake = deal("a coin", 20), FAKE
    phone.keyboard.type(fake)
    go_through(phone, "Next: toss a real coin", "heads is up")
    expect_flips(phone, "")
    phone.keyboard.type(real)
    expect(teacher.get_by_text("6 of 6 finished")).to_be_visible()

    go_through(teacher, "Start the reveal", "The detector's guesses")
    expect(teacher.get_by_text("people it had never seen")).to_be_visible()
    go_through(teacher, "The truth")
    chances = [[score(run_cli, flips)["p_faker"] for flips in pair] for pair in pairs.values()]
    right = sum(real < fake for real, fake in chances)
    expect(teacher.get_by_text(f"It was right about {right} of 6")).to_be_visible()
    expect(phone.get_by_text("It could tell")).to_be_visible()
