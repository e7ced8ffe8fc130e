"""What a new visitor downloads, and how long they wait, when they open a page by its address.

The slow line is a proxy that carries 10 Mbit/s each way and takes 60 ms there and back, and as long
again to open a connection. It loses nothing, and has no TCP slow start. Times are medians, taken in
the browser at the first frame that shows the thing. The server has shown each page before.
"""

import argparse
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from statistics import median

from fakecoin.ui.sitemap import PAGES
from tests.browser.visitor import MAIN_RESULTS
from tests.chromium import LAPTOP, chromium
from tests.line import Line, hang_up
from tests.server import AppServer

BYTES_A_SECOND = 10e6 / 8
ROUND_TRIP_SECONDS = 0.06
STOPWATCH = """(words) => {
  window.times = {};
  const look = () => {
    const pads = [...document.querySelectorAll("[class*=st-key-view-] *")];
    const roots = [document.getElementById("root"), ...pads.map((node) => node.shadowRoot)];
    const shown = roots.some((root) => root?.textContent.includes(words));
    if (shown) times.words ??= performance.now() / 1000;
    const drawn = roots.some((root) => root?.querySelector(".main-svg")?.checkVisibility());
    if (drawn) times.chart ??= performance.now() / 1000;
    requestAnimationFrame(look);
  };
  look();
}"""
LOADED = """() => times.words
  && document.querySelector("[data-test-script-state=notRunning]")
  && !document.querySelector("[data-testid=stSkeleton]")
  && [...document.querySelectorAll(".stPlotlyChart")].every((one) => one.querySelector("svg"))"""


class SlowLine(Line):
    def __init__(self, app):
        super().__init__(app)
        self._free_at = {True: 0, False: 0}
        self._turn = threading.Lock()

    def _carry(self, source, target, is_download):
        def deliver(chunk, moment):
            time.sleep(max(moment - time.monotonic(), 0))
            target.sendall(chunk)

        time.sleep(0 if is_download else ROUND_TRIP_SECONDS)
        with suppress(OSError), ThreadPoolExecutor(1) as under_way:
            while chunk := source.recv(2**13):
                self._sizes += [len(chunk)] if is_download else []
                with self._turn:
                    begun = max(self._free_at[is_download], time.monotonic())
                    sent = self._free_at[is_download] = begun + len(chunk) / BYTES_A_SECOND
                under_way.submit(deliver, chunk, sent + ROUND_TRIP_SECONDS / 2)
                # One chunk waits behind this one, so that the line does not idle.
                time.sleep(max(begun - time.monotonic(), 0))
        hang_up(source, target)


def open_page(browser, url, name):
    with browser.new_context(**LAPTOP) as visitor:
        page = visitor.new_page()
        page.add_init_script(f"({STOPWATCH})({MAIN_RESULTS[name]!r})")
        page.goto(f"{url}/{PAGES[name].address}")
        if PAGES[name].opens_on_a_chart:
            page.wait_for_function("times.chart", polling=200)
        page.wait_for_function(LOADED, polling=200)
        page.wait_for_timeout(300)
        return page.evaluate("times")


def medians(visits):
    return ", ".join(f"{what} {median(one[what] for one in visits):.2f} s" for what in visits[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pages", nargs="*", default=list(PAGES), help="names, such as Play")
    parser.add_argument("--visits", type=int, default=3)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        AppServer(FAKECOIN_DATABASE_URL=f"sqlite:///{folder}/rooms.db") as app,
        chromium() as browser,
    ):
        for name in options.pages:
            open_page(browser, app.url, name)
            local = [open_page(browser, app.url, name) for _ in range(options.visits)]
            with SlowLine(app) as line:
                slow = [open_page(browser, line.url, name) for _ in range(options.visits)]
            megabytes = line.downloaded / options.visits / 1e6
            print(f"{name}: {megabytes:.2f} MB. Localhost: {medians(local)}. Slow: {medians(slow)}")


if __name__ == "__main__":
    main()
