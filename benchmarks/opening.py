"""How long the app takes to start and each page to open.

A page is open when its script has finished and its charts are drawn. It is reached by the
navigation bar, from the game or from the first page of its group: on a server that has never run
it, by a second visitor, and by that one again.
"""

import tempfile
import time

from fakecoin.ui.sitemap import GROUPS, PAGES
from tests.browser.visitor import MAIN_RESULTS
from tests.chromium import LAPTOP, chromium
from tests.server import AppServer

PLAYABLE = "[data-testid=flip-pad][data-p-faker='0.5']"
READING_SECONDS = 1.5
RESULT = """(words) => [document.body, ...document.querySelectorAll(".stBidiComponent *")]
  .some((node) => (node.shadowRoot ?? node).textContent.includes(words))"""
DRAWN = """(name) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  return document.title.startsWith(name)
    && all("[data-test-script-state=notRunning]").length
    && !all("[data-stale=true], [data-testid=stSkeleton]").some((node) => node.checkVisibility())
    && all("[data-testid=stPlotlyChart]").every((chart) => chart.querySelector(".main-svg"));
}"""


def seconds_to_open(browser, url, name, visits):
    """For each visit, the seconds until the page's main result shows and until all is drawn."""
    page = browser.new_page(**LAPTOP)
    page.goto(url)
    (group,) = (group for group, pages in GROUPS.items() if name in pages)
    first = GROUPS[group][0]
    for _ in range(visits):
        page.locator(PLAYABLE).wait_for()
        if name != first:
            page.get_by_role("link", name=group, exact=True).click()
            page.wait_for_function(DRAWN, arg=first)
        time.sleep(READING_SECONDS)
        page.get_by_role("link", name=group if name == first else name, exact=True).hover()
        started = time.perf_counter()
        page.mouse.down()
        page.mouse.up()
        page.wait_for_function(RESULT, arg=MAIN_RESULTS[name])
        shown = time.perf_counter() - started
        page.wait_for_function(DRAWN, arg=name)
        yield f"{shown:.2f} / {time.perf_counter() - started:.2f} s"
        page.get_by_role("link", name="Play", exact=True).click()
    page.close()


def main():
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        page = browser.new_page(**LAPTOP)
        started = time.perf_counter()
        with AppServer() as app:
            page.goto(app.url)
            page.locator(PLAYABLE).wait_for()
            print(f"From `fakecoin` to a playable pad: {time.perf_counter() - started:.2f} s")
        page.close()
        print("Until the main result shows / until all is drawn:")
        for name in list(PAGES)[1:]:
            with AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{folder}/rooms.db") as app:
                (cold,) = seconds_to_open(browser, app.url, name, visits=1)
                warm, again = seconds_to_open(browser, app.url, name, visits=2)
            print(f"{name}: cold server {cold}, new visitor {warm}, again {again}")


if __name__ == "__main__":
    main()
