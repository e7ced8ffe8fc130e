"""An instructor and three students, from opening the room to deleting it.

It is one story, because loading a page costs more than everything that is done on it.
"""

from functools import partial

from playwright.sync_api import expect

from fakecoin.files import read_sequences
from fakecoin.flips import to_text
from tests.browser.visitor import button, pad
from tests.chromium import PHONE
from tests.server import AppServer

FLIPS = "HT" * 10
MARKUP = "<i>A</i> *b* :red[c]"


def test_a_round_with_a_refresh_and_a_server_restart(visit, tmp_path):
    visit = partial(visit, reduced_motion="reduce")
    with AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{tmp_path / 'rooms.db'}") as app:
        teacher = visit(f"{app.url}/classroom", permissions=["clipboard-read"])
        code = open_room(teacher)
        assert teacher.url == f"{app.url}/classroom?teach={code}"
        # A broken secret link leaves the address bar too, and does not replace the good key.
        teacher.evaluate("location.hash = 'key=cut-short'")
        expect(teacher).to_have_url(f"{app.url}/classroom?teach={code}")

        # One scans the QR code, one types the code, one copies the projector's address.
        phone = visit(f"{app.url}/classroom?room={code}", **PHONE)
        typist = visit(f"{app.url}/classroom")
        copier = visit(teacher.url)
        typist.get_by_label("Room code").fill(code.lower())
        button(typist, "Find the room").click()
        button(copier, "Join as a student").click()
        fakes = {
            MARKUP: join(typist, MARKUP, coin="I have no coin"),
            "Student 2": join(phone, "Student 2", coin="tails is up"),
            "Student 3": join(copier, "Student 3", coin="heads is up"),
        }

        def enter(flips):
            typist.keyboard.type(flips if fakes[MARKUP] else " " * len(flips))
            phone.keyboard.type(flips)
            copier.keyboard.type(flips)

        button(phone, "Heads").tap()
        button(phone, "Tails").tap()
        phone.reload()
        expect(pad(phone)).to_have_attribute("data-flips", "HT")
        button(phone, "Undo").tap()
        button(phone, "Undo").tap()
        enter(FLIPS[:6])
        app.kill()
        enter(FLIPS[6:])
        app.start()
        expect(teacher.get_by_text("3 of 3 finished")).to_be_visible()
        expect(teacher.get_by_text(MARKUP)).to_be_visible()

        typed = FLIPS if fakes[MARKUP] else pad(typist).get_attribute("data-flips")
        typist.close()
        reveal(teacher, phone, fakes)
        assert export(teacher, tmp_path / "class.csv") == {
            MARKUP: (fakes[MARKUP], typed),
            "Student 2": (fakes["Student 2"], FLIPS),
            "Student 3": (fakes["Student 3"], FLIPS),
        }

        delete_by_secret_link(teacher, copier)
        expect(phone.get_by_text("No room has the code")).to_be_visible()
        button(teacher, "Back to the classroom").click()
        button(teacher, "Try with a simulated class").click()
        expect(teacher.get_by_text("of 24 finished")).to_be_visible()
        button(teacher, "Manage").click()
        button(teacher, "Study the real coins' tosses").click()
        expect(teacher.get_by_role("radio", name="Your class")).to_be_checked()
        expect(teacher.get_by_text("of 1,200 tosses").first).to_be_visible()


def open_room(teacher):
    teacher.get_by_role("spinbutton").fill(str(len(FLIPS)))
    button(teacher, "Open a room").click()
    expect(teacher.get_by_text("fakecoin --host 0.0.0.0")).to_be_visible()
    return teacher.locator(".class-code").inner_text()


def join(page, nickname, coin):
    """Return whether the student's task is to fake."""
    page.get_by_label("Nickname").fill(nickname)
    button(page, "Join").click()
    fakes = "Fake it" in page.locator(".class-card").inner_text()
    if not fakes:
        button(page, coin).click()
    expect(pad(page)).to_be_visible()
    return fakes


def reveal(teacher, phone, fakes):
    teacher.wait_for_function("Boolean(window.Plotly)")  # The lobby has loaded it for the reveal.
    button(teacher, "Start the reveal").click()
    expect(phone.get_by_text("Find your dot")).to_be_visible()
    button(teacher, "The detector's guesses").click()
    expect(teacher.get_by_text("chance alone would accuse")).to_be_visible()
    expect(teacher.get_by_text("faked", exact=True)).to_have_count(0)
    button(teacher, "The truth").click()
    expect(teacher.get_by_text("faked", exact=True)).to_have_count(sum(fakes.values()))
    button(teacher, "The best fakers").click()
    button(teacher, "Shared habits").click()
    verdict = "Caught!" if fakes["Student 2"] else "Wrongly accused!"
    expect(phone.get_by_text(verdict)).to_be_visible()


def export(teacher, path):
    with teacher.expect_download() as download:
        button(teacher, "Download as CSV").click()
    download.value.save_as(path)
    return {s.id: (s.is_fake, to_text(s.flips)) for s in read_sequences([path]).sequences}


def delete_by_secret_link(teacher, laptop):
    button(teacher, "Manage").click()
    button(teacher.get_by_role("dialog"), "Copy the secret link").click()
    link = teacher.evaluate("navigator.clipboard.readText()")
    address, secret = link.split("#key=")
    assert teacher.url == address
    assert secret not in teacher.content()

    laptop.goto(link)
    button(laptop, "Manage").click()
    assert laptop.url == address
    button(laptop, "Delete the room").click()
    button(laptop, "Delete it for good").click()
    expect(teacher.get_by_text("This is the instructor's screen")).to_be_visible()
