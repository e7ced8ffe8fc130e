"""From each control of the simulator and the lessons to the redrawn page, in Chromium.

The clock runs from the click or key to the first frame in which every chart, tape and text is
final and every detector has a figure. The detectors then go on to more sequences; the
"settled" column includes that. Each simulator move makes settings that the server has not seen.
"""

import statistics
from collections import defaultdict

from tests.chromium import LAPTOP, chromium
from tests.server import AppServer

TARGET_MS = 300
REPEATS = 3

WATCH = """
const DRAWN = ".still-tape, .bar-chart, .gauges, .ask, .answer, .scores, .moral, .cartesianlayer";
for (const type of ["pointerup", "keydown"]) {
  addEventListener(type, (event) => (window.move = { start: event.timeStamp }), true);
}
new MutationObserver((records) => {
  const move = window.move;
  const touches = (selector) => records.some(({ target, addedNodes }) =>
    target.closest?.(selector) ||
    [...addedNodes].some((node) => node.matches?.(selector) || node.querySelector?.(selector)));
  const stamp = (name) =>
    requestAnimationFrame(() => (move[name] = performance.now() - move.start));
  if (touches(".race, .scores")) window.opened ??= performance.now();
  if (!move) return;
  if (records.every(({ target }) => target.closest?.(".st-key-preloaded"))) return;
  if (touches(DRAWN)) stamp("drawn");
  if (touches(".race")) {
    if (!move.raced) stamp("first");
    move.raced = true;
    stamp("settled");
  }
}).observe(document, { childList: true, subtree: true, attributeFilter: ["d", "transform"] });
"""
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'


class Stopwatch:
    def __init__(self, page):
        self.page = page
        self.times = defaultdict(list)

    def open(self, url):
        self.page.goto(url)
        drawn = self.page.wait_for_function("window.opened").json_value()
        self.settle()
        return drawn

    def settle(self):
        self.page.wait_for_selector(IDLE)
        self.page.wait_for_timeout(250)

    def time(self, name, action, *arguments):
        action(*arguments)
        self.page.wait_for_function("move.drawn || move.first")
        self.settle()
        move = self.page.evaluate("move")
        drawn = max(move.get("drawn", 0), move.get("first", 0))
        self.times[name].append((drawn, max(drawn, move.get("settled", 0))))

    def click(self, name, text):
        self.time(name, self.page.locator("button:visible").get_by_text(text, exact=True).click)

    def press(self, name, key):
        self.time(name, self.page.keyboard.press, key)

    def slide(self, name, label, share):
        """Click along a slider's track."""
        box = self.page.get_by_test_id("stSlider").filter(has_text=label).bounding_box()
        thumb = self.page.get_by_role("slider", name=label).bounding_box()
        point = box["x"] + share * box["width"], thumb["y"] + thumb["height"] / 2
        self.time(name, self.page.mouse.click, *point)

    def report(self):
        print(f"{'':48}median  slowest  settled (ms; target {TARGET_MS})")
        for name, times in self.times.items():
            drawn, settled = zip(*times, strict=True)
            print(
                f"{name:48}{statistics.median(drawn):6.0f}{max(drawn):9.0f}"
                f"{statistics.median(settled):9.0f}"
            )


def simulator(watch):
    for view in ("Overview", "Habits", "Limits"):
        if view != "Overview":
            watch.click("Simulator: another view", view)
        for preset in ("Tossed coin", "Typical person", "Balances the count", "Changes tactics"):
            watch.click(f"{view}: a preset", preset)
        for step, label in enumerate(("Chance of heads", "Copies the last", "How fast", "a turn")):
            watch.slide(f"{view}: a slider", label, 0.44 + 0.01 * step)
        for _ in range(REPEATS):
            watch.click(f"{view}: new flips", "New flips")
        watch.click(f"{view}: 500 flips", "500")
        watch.click(f"{view}: 200 flips", "200")
    for share in (0.05, 0.95, 0.1):
        watch.slide("Simulator: an impossible setting", "Copies the last", share)
    watch.time("Simulator: the nearest setting", watch.page.get_by_text("Use the nearest").click)


def lessons(watch):
    for _ in range(5):
        watch.press("Lessons: pick the fake", "a")
        watch.press("Lessons: next pair", "n")
    controls = {0: ["Double", "Double", "Halve"], 3: ["100", "1,000,000"], 5: ["500", "100,000"]}
    for question in range(6):
        watch.press("Lessons: next question", "n")
        watch.press("Lessons: reveal the answer", "1")
        for text in controls.get(question, []):
            watch.click("Lessons: change the size", text)


def main():
    with AppServer() as app, chromium() as browser:
        page = browser.new_context(**LAPTOP).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(WATCH)
        watch = Stopwatch(page)
        for name, moves in (("simulator", simulator), ("lessons", lessons)):
            cold, warm = (watch.open(f"{app.url}/{name}") for _ in range(2))
            print(f"Opening {name}: {cold:.0f} ms the first time, then {warm:.0f} ms")
            moves(watch)
        watch.report()


if __name__ == "__main__":
    main()
