"""Nothing on a slide or in a lesson is cut off, on any usual projector."""

import math

import pytest
from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

from fakecoin.classroom import Instructor, Student, Task, votes
from fakecoin.classroom.paper import Sheet, hand_in
from fakecoin.classroom.student import deal
from tests.browser.visitor import button, projector

SCREENS = (1024, 768), (1280, 720), (1920, 1080)
# The texts that leave the screen or a box that clips them, and the names that are too small.
FAULTS = """(least) => {
  const main = document.querySelector("[data-testid=stMain]"), faults = [];
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    const text = texts.currentNode, parent = text.parentElement;
    if (!text.data.trim() || !parent.checkVisibility({ opacityProperty: true })) continue;
    range.selectNode(text);
    const { left, right, top, bottom, height } = range.getBoundingClientRect();
    const slack = height / 5;
    for (let box = parent; main.contains(box); box = box.parentElement) {
      const edge = box.getBoundingClientRect();
      if (getComputedStyle(box).overflow === "visible" || edge.height <= 1) continue;
      if (left < edge.left - 1 || right > edge.right + 1 || top < edge.top - slack
        || bottom > edge.bottom + slack) faults.push(`cut off: ${text.data}`);
    }
    const size = parseFloat(getComputedStyle(parent).fontSize);
    if (parent.matches("bdi") && size < least * innerHeight) faults.push(`${size}px: ${text.data}`);
  }
  return faults;
}"""
IS_DRAWN = """() => !document.querySelector("[data-stale=true], [data-testid=stSkeleton]")
  && [...document.querySelectorAll(".stPlotlyChart")].every((one) => one.querySelector("svg"))"""


def expect_to_fit(page, least=0):
    """`least` is the smallest type for names, as a share of the screen's height."""
    page.wait_for_function(IS_DRAWN)
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        try:
            page.wait_for_function(f"!({FAULTS})({least}).length", timeout=10_000)
        except TimedOut:
            pytest.fail(f"At {width} by {height}: {page.evaluate(FAULTS, least)[:5]}")


def filled_room(database, students, *, pairs=False):
    """Every third sheet is plainly made up, and one name is as long as any can be."""
    instructor = Instructor.open_room(database, 100, pairs=pairs)
    sheets = []
    for number in range(students):
        name = f"Student {number}" if number else "The Wildest Mumbo Wombat"
        flips = deal(name, 100) if number % 3 else deal(name, 70) + "HT" * 15
        task = Task.UNKNOWN if number > 2 else Task.FAKE
        sheets.append(Sheet(name, [flips, deal(flips, 100)][: 1 + pairs], task))
    hand_in(instructor, sheets)
    return instructor


@pytest.mark.parametrize(
    ("students", "pairs", "least"), [(4, False, 0.03), (24, True, 0.024), (200, False, 0.017)]
)
def test_every_slide_fits(app, visit, instructor, students, pairs, least):
    page = projector(visit, app.url, filled_room(instructor.database, students, pairs=pairs))
    expect(page.locator("bdi")).to_have_count(students)
    for step in ["Start the reveal", "The detector's guesses", "Own up", "The truth"]:
        expect(button(page, step)).to_be_visible()
        expect_to_fit(page, least)
        if step == "The truth":
            page.keyboard.press("a")
        button(page, step).click()
    pages, names = math.ceil(students / 70), set()
    for number in range(1, pages + 1):
        expect(page.locator("li.turns").first).to_be_visible()
        if pages > 1:
            expect(button(page, f"({number} of {pages})")).to_be_visible()
            expect_to_fit(page, 0.026)
        names |= set(page.locator("li.turns bdi").all_inner_texts())
        page.keyboard.press("m")
    assert len(names) == students
    for step in ["The best fakers", "Shared habits", "Download as CSV"]:
        expect(button(page, step)).to_be_visible()
        expect_to_fit(page, least)
        page.keyboard.press("ArrowRight")


def test_every_step_of_every_lesson_fits_and_has_a_key(app, visit, instructor):
    page = projector(visit, app.url, instructor)
    voter = Student(instructor.database, instructor.code, "token")
    button(page, "Lessons").click()
    onward, count = page.locator("[class*=st-key-next] button"), page.locator(".vote-count > b")

    def press_on():
        before = page.get_by_role("main").inner_text()
        page.keyboard.press("n")
        expect(page.get_by_role("main")).not_to_have_text(before, use_inner_text=True)

    while True:
        expect(count).to_have_text("0 votes")
        # Later rounds of lesson 1 look like the first.
        is_new = not page.get_by_text("Round").count() or page.get_by_text("Round 1").count()
        votes.vote(voter, votes.ballot_of(voter).poll, 0)
        for label in ("Show the votes", "The answer"):
            expect(onward).to_contain_text(label)
            if is_new:
                expect_to_fit(page)
            page.keyboard.press("n")
        expect(count).to_have_count(0)
        if is_new:
            expect_to_fit(page)
        if "The result" in onward.inner_text():
            press_on()
            expect_to_fit(page)
        if "Record your own" in onward.inner_text():
            break
        press_on()
    page.keyboard.press("n")
    page.wait_for_url("**/record")
