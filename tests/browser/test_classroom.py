"""An instructor and three students, from opening the room to the export."""

import re

from playwright.sync_api import expect

from fakecoin.files import read_sequences
from fakecoin.flips import to_text
from tests.chromium import PHONE
from tests.server import AppServer

FLIPS = "HT" * 10
MARKUP = "<i>A</i> *b* :red[c]"


def button(page, name):
    return page.get_by_role("button", name=name)


def pad(page):
    return page.get_by_test_id("flip-pad")


def join(page, nickname):
    """Return whether the student's task is to fake."""
    page.get_by_label("Nickname").fill(nickname)
    button(page, "Join").click()
    return "Fake it" in page.locator(".class-card").inner_text()


def copy_secret_link(teacher):
    teacher.context.grant_permissions(["clipboard-read"])
    button(teacher, "Manage").click()
    button(teacher, "Copy the secret link").click()
    expect(button(teacher, "Copied")).to_be_visible()
    return teacher.evaluate("navigator.clipboard.readText()")


def test_a_round_with_a_refresh_and_a_server_restart(visit, tmp_path):
    with AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{tmp_path / 'rooms.db'}") as app:
        teacher = visit(f"{app.url}/classroom")
        teacher.get_by_role("spinbutton").fill("20")
        button(teacher, "Open a room").click()
        expect(teacher.get_by_text("fakecoin --host 0.0.0.0")).to_be_visible()
        code = teacher.locator(".class-code").inner_text()
        assert teacher.url == f"{app.url}/classroom?teach={code}"

        # One types the code, one scans the QR code, one copies the projector's address.
        typist = visit(f"{app.url}/classroom")
        typist.get_by_label("Room code").fill(code.lower())
        button(typist, "Find the room").click()
        phone = visit(f"{app.url}/classroom?room={code}", **PHONE)
        copier = visit(teacher.url)
        button(copier, "Join as a student").click()
        students = {MARKUP: typist, "Student 2": phone, "Student 3": copier}
        fakes = {name: join(page, name) for name, page in students.items()}
        on_screen = MARKUP if not fakes[MARKUP] else None
        for name, page in students.items():
            if not fakes[name]:
                button(page, "I have no coin" if name == on_screen else "tails is up").click()
            expect(pad(page)).to_be_visible()

        def enter(flips):
            for flip in flips:
                button(phone, "Heads" if flip == "H" else "Tails").tap()
            typist.keyboard.type(" " * len(flips) if on_screen else flips)
            copier.keyboard.type(flips)

        enter(FLIPS[:6])
        phone.reload()
        expect(pad(phone)).to_have_attribute("data-flips", FLIPS[:6])
        app.kill()
        enter(FLIPS[6:])
        app.start()
        expect(teacher.get_by_text("3 of 3 finished")).to_be_visible()
        expect(teacher.get_by_text(MARKUP)).to_be_visible()
        entered = {name: pad(page).get_attribute("data-flips") for name, page in students.items()}
        assert entered["Student 2"] == entered["Student 3"] == FLIPS

        button(teacher, "Start the reveal").click()
        expect(phone.get_by_text("Find your dot")).to_be_visible()
        button(teacher, "The detector's guesses").click()
        expect(teacher.get_by_text("chance alone would accuse")).to_be_visible()
        expect(teacher.get_by_text("faked", exact=True)).to_have_count(0)
        button(teacher, "The truth").click()
        expect(teacher.get_by_text("faked", exact=True)).to_have_count(sum(fakes.values()))
        verdict = "Caught!" if fakes["Student 2"] else "Wrongly accused!"
        expect(phone.get_by_text(verdict)).to_be_visible()
        button(teacher, "The best fakers").click()
        button(teacher, "Shared habits").click()
        with teacher.expect_download() as download:
            button(teacher, "Download as CSV").click()
        download.value.save_as(tmp_path / "class.csv")
        exported = read_sequences([tmp_path / "class.csv"]).sequences
        assert {s.id: (s.is_fake, to_text(s.flips)) for s in exported} == {
            name: (fakes[name], entered[name]) for name in students
        }


def test_a_simulated_class_its_secret_link_and_its_end(app, visit):
    teacher = visit(f"{app.url}/classroom")
    button(teacher, "Try with a simulated class").click()
    link = copy_secret_link(teacher)
    address, secret = link.split("#key=")
    assert teacher.url == address
    assert secret not in teacher.content()

    laptop = visit(link)
    button(laptop, "Start the reveal").click()
    assert laptop.url == address
    expect(teacher.get_by_text("Who is faking?")).to_be_visible()

    button(laptop, "Manage").click()
    button(laptop, "Compare detectors").click()
    expect(laptop).to_have_url(re.compile("/compare"))
    laptop.goto(f"{address}#key=cut-short")
    button(laptop, "Manage").click()
    button(laptop, "Delete the room").click()
    button(laptop, "Delete it for good").click()
    expect(button(laptop, "Open a room")).to_be_visible()
    expect(teacher.get_by_text("This is the instructor's screen")).to_be_visible()


def test_without_a_database_the_classroom_says_why_and_the_game_plays(visit, tmp_path):
    blocker = tmp_path / "data"
    blocker.write_text("A file stands where the folder should be.")
    with AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{blocker / 'rooms.db'}") as app:
        page = visit(app.url)
        expect(pad(page)).to_be_visible()
        page.get_by_role("link", name="Classroom").click()
        expect(page.get_by_text("database cannot be created or opened")).to_be_visible()
        blocker.unlink()
        expect(page.get_by_text("database cannot be created or opened")).to_be_hidden()
