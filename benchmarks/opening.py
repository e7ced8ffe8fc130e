"""How long the app takes to start, the commands to answer, and each page to open.

A page is open when its script has finished and its charts are drawn. It is reached from the game by
the navigation bar, first on a server that has never run it and then by a second visitor.
"""

import subprocess
import sys
import tempfile
import time

from fakecoin.ui.frame import PAGES
from tests.chromium import LAPTOP, chromium
from tests.server import AppServer

PLAYABLE = "[data-testid=flip-pad][data-p-faker='0.5']"
READING_SECONDS = 3
DRAWN = """(name) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  return document.title.startsWith(name)
    && all("[data-test-script-state=notRunning]").length
    && !all("[data-stale=true], [data-testid=stSkeleton]").some((node) => node.checkVisibility())
    && all("[data-testid=stPlotlyChart]").every((chart) => chart.querySelector(".main-svg"));
}"""
COMMANDS = [
    ["score", "HTTHHTHTTH" * 10],
    ["score", "HTTHHTHTTH" * 10, "--method", "paper"],
    ["simulate", "--flips", "200"],
    ["tosses", "tests/samples/trials.csv"],
    ["audit", "tests/samples/trials.csv"],
    ["benchmark"],
    ["reproduce"],
]


def seconds_to_open(browser, url, name):
    page = browser.new_page(**LAPTOP)
    page.goto(url)
    page.locator(PLAYABLE).wait_for()
    time.sleep(READING_SECONDS)
    link = page.get_by_role("link", name=name, exact=True)
    link.hover()
    started = time.perf_counter()
    link.click()
    page.wait_for_function(DRAWN, arg=name)
    taken = time.perf_counter() - started
    page.close()
    return taken


def main():
    for command in COMMANDS:
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "fakecoin", *command], check=True, capture_output=True
        )
        shown = " ".join(word[:24] for word in command)
        print(f"fakecoin {shown}: {time.perf_counter() - started:.2f} s")

    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(**LAPTOP)
        started = time.perf_counter()
        with AppServer() as app:
            page.goto(app.url)
            page.locator(PLAYABLE).wait_for()
            print(f"From `fakecoin` to a playable pad: {time.perf_counter() - started:.2f} s")
        page.close()
        for name in list(PAGES)[1:]:
            with AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{folder}/rooms.db") as app:
                cold, warm = (seconds_to_open(browser, app.url, name) for _ in range(2))
            print(f"{name}: {cold:.2f} s on a cold server, then {warm:.2f} s")
    print("Targets: 1 s for `score`, 4 s to the pad, 1 s for a page.")


if __name__ == "__main__":
    main()
