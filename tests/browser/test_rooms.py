"""A room when things go wrong: a lost connection, late flips, a removal, a key on its travels."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from fakecoin.classroom import Stage, Student
from tests.browser.visitor import (
    button,
    downloaded,
    downloaded_rows,
    expect_flips,
    join,
    pad,
    place_of,
    projector,
    storage,
    touch,
)
from tests.chromium import PHONE

# Streamlit's box comes only after several tries to connect have failed.
NOTE_THE_BOX = """new MutationObserver((changes) => {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  window.boxCame ||= added.some((node) => node.textContent.includes("Connection error"));
}).observe(document.body, { childList: true, subtree: true })"""


def test_a_long_cut_swallows_no_tap_and_the_last_flip_can_be_undone(line, visit, instructor):
    phone = join(visit(f"{line.url}/classroom?room={instructor.code}", **PHONE))
    heads, tails, undo = (place_of(phone, name) for name in ("Heads", "Tails", "Undo"))
    phone.evaluate(NOTE_THE_BOX)
    with line.cut():
        phone.wait_for_function("window.boxCame")
        for place in [heads, tails] * 10 + [undo, heads]:
            touch(phone, {0: place})
        expect(pad(phone).get_by_text("Saving…")).to_be_visible()
    expect(pad(phone).get_by_text("Saved")).to_be_visible()
    assert instructor.look()[1][0].flips == "HT" * 9 + "HH"


def test_late_flips_are_said_to_wait_and_a_removed_student_is_told(app, visit, instructor):
    other = Student(instructor.database, instructor.code, "token")
    other.join("Student 2")
    other.save("HT" * 10)
    phone = join(visit(f"{app.url}/classroom?room={instructor.code}", **PHONE))
    teacher = projector(visit, app.url, instructor)
    expect(teacher.get_by_text("1 of 2 finished")).to_be_visible()
    instructor.go_to(Stage.PLOT)
    phone.keyboard.type("hht" * 4)
    expect(phone.get_by_text("12 flips did not reach the room")).to_be_visible()
    expect(teacher.get_by_text("Waiting for flips from 1 student")).to_be_visible()

    instructor.go_to(Stage.OPEN)
    expect(pad(phone).get_by_text("Saved")).to_be_visible()
    entry = instructor.look()[1][0]
    assert entry.flips == "HHT" * 4
    instructor.remove(entry.id)
    phone.keyboard.type("h")
    expect(phone.get_by_text("The instructor has removed you")).to_be_visible()


def test_manage_holds_the_keys_and_offers_the_class_as_it_is_now(app, visit, instructor):
    student = Student(instructor.database, instructor.code, "token")
    student.join("Student 1")
    student.save("HHTHT")
    teacher = projector(visit, app.url, instructor)
    address = teacher.url
    button(teacher, "Manage").click()
    expect(button(teacher, "Download as CSV")).to_be_visible()
    student.save("HHTHT" * 4)
    assert downloaded_rows(teacher, "Download as CSV")[0]["flips"] == "HHTHT" * 4
    key = downloaded(teacher, "Download the room's key")
    assert key == f"{address}#key={instructor.secret}\n"

    button(teacher, "Start the reveal").click()
    expect(button(teacher, "The detector's guesses")).to_be_visible()
    teacher.keyboard.press("ArrowRight")
    expect(button(teacher, "The truth")).to_be_visible()
    button(teacher, "Manage").click()
    teacher.keyboard.press("ArrowRight")
    expect(button(teacher, "Compare detectors")).to_be_visible()
    teacher.keyboard.press("ArrowRight")
    button(teacher, "Compare detectors").click()
    expect(teacher.get_by_text("Sequences measured: 1.")).to_be_visible()
    assert instructor.room().stage is Stage.GUESSES
    teacher.go_back()
    expect(button(teacher, "The truth")).to_be_visible()
    assert teacher.url == address


def test_a_secret_link_in_a_frame_leaves_the_top_address_bar(app, framed, instructor):
    query = f"?{urlencode({'teach': instructor.code})}"
    secret = f"#key={instructor.secret}"
    page, frame = framed(app.url, f"{app.url}/classroom{query}{secret}", query + secret)
    expect(button(frame, "Start the reveal")).to_be_visible()
    assert page.evaluate("location.hash + frames[0].location.hash") == ""


def test_a_room_key_and_a_seat_of_the_first_release_still_open(app, visit, instructor):
    student = Student(instructor.database, instructor.code, "a-token")
    entry = student.join("Student 1")
    student.save("HT")
    texts = {
        "rooms": f'{{"{instructor.code}":"{instructor.secret}"}}',
        "student": "a-token",
        f"entry.{instructor.code}-{entry.id}-hand": '{"flips":"HTTH","unsent":true}',
    }
    page = visit(f"{app.url}/classroom", **storage(app.url, texts))
    button(page, f"Class {instructor.code}").click()
    expect(button(page, "Start the reveal")).to_be_visible()
    page.goto(f"{app.url}/classroom?room={instructor.code}")
    expect_flips(page, "HTTH")
    expect(pad(page).get_by_text("Saved")).to_be_visible()
    assert instructor.look()[1][0].flips == "HTTH"
