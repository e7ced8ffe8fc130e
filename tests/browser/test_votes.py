"""Lessons with a room: what the projector shows is what the phones tapped."""

import re

from playwright.sync_api import expect

from fakecoin.classroom import Student, votes
from tests.browser.visitor import button, projector
from tests.chromium import PHONE


def step(teacher, label):
    expect(button(teacher, label)).to_be_visible()
    teacher.keyboard.press("n")


def test_a_lesson_from_an_empty_start_counts_each_phone_once(app, visit, instructor):
    teacher = visit(f"{app.url}/lessons?lesson=Gambler's+fallacy")
    button(teacher, "Vote by phone").click()
    expect(teacher.get_by_text("0 votes")).to_be_visible()
    code = teacher.locator(".vote-count span b").inner_text()

    phone = visit(f"{app.url}/classroom?room={code}", **PHONE)
    fetched = []
    phone.on("request", lambda request: fetched.append(request.url))
    phone.get_by_text("75%").tap()
    expect(phone.get_by_text("Your vote is in: 75%")).to_be_visible()
    phone.reload()
    expect(phone.get_by_role("radio", name="75%")).to_be_checked()
    for option in ("94%", "40%", "50%"):
        phone.get_by_text(option, exact=True).first.tap()
    expect(phone.get_by_text("Your vote is in: 50%")).to_be_visible()
    for number, choice in enumerate([1, 1, 2, 2, 2, 2, 3]):
        other = Student(instructor.database, code, f"token {number}")
        votes.vote(other, votes.ballot_of(other).poll, choice)
    teacher.reload()
    expect(teacher.get_by_text("8 votes")).to_be_visible()
    expect(teacher.locator(".votes")).to_have_count(0)

    step(teacher, "Show the votes")
    expect(teacher.locator(".votes")).to_have_text(
        ["40%0 votes (0%)", "50%3 votes (38%)", "75%4 votes (50%)", "94%1 vote (12%)"]
    )
    step(teacher, "The answer")
    expect(teacher.locator(".recall")).to_contain_text("3 of 8 said 50%")
    expect(phone.get_by_text("Right!")).to_be_visible()
    step(teacher, "Next lesson")
    expect(phone.get_by_role("radio", name="About 80")).to_be_enabled()
    assert fetched
    assert not [url for url in fetched if re.search("plotly|material", url, re.IGNORECASE)]

    button(teacher, f"Room {code}").click()
    button(teacher, "Stop using phones").click()
    expect(phone.get_by_label("Nickname")).to_be_visible()
    expect(button(teacher, "Vote by phone")).to_be_visible()


def test_the_class_plays_the_detector_on_its_own_flips(app, visit, instructor):
    made_up = "HT" * 10
    students = [Student(instructor.database, instructor.code, f"token {n}") for n in range(3)]
    students[0].join("Student 1")
    students[0].save(made_up)
    teacher = projector(visit, app.url, instructor)
    button(teacher, "Spot the fake").click()
    expect(teacher.get_by_text("0 votes")).to_be_visible()
    ballot = votes.ballot_of(students[0])
    fake = ballot.tapes.index(made_up)
    for student, choice in zip(students, [fake, 1 - fake, 1 - fake], strict=True):
        votes.vote(student, ballot.poll, choice)
    expect(teacher.get_by_text("3 votes")).to_be_visible()
    step(teacher, "Show the votes")
    step(teacher, "The answer")
    said = f"The class said {'BA'[fake]}, by 2 to 1; the detector said {'AB'[fake]}."
    expect(teacher.get_by_text(said)).to_be_visible()
    expect(teacher.get_by_text("Student 1")).to_have_count(0)
    step(teacher, "The result")
    expect(teacher.get_by_text("The detector wins")).to_be_visible()
