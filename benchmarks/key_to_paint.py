"""From a key to the painted frame that shows its result, beside a plain Streamlit page.

Each time runs from the key event's timestamp to the end of the first frame that covers the flip.
"""

import json
import sys
import tempfile
import time
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import numpy as np

from fakecoin.flips import to_text
from fakecoin.game.history import Played
from fakecoin.simulate import IdealCoin
from tests.browser.visitor import storage
from tests.chromium import LAPTOP, chromium
from tests.server import AppServer

KEYS, KEYS_PER_SECOND = 150, 10
SETTLE_SECONDS = 0.2
PLAIN_PAGE = Path(__file__).parent.resolve() / "peers" / "plain_game.py"

WATCH = """(node, shown) => {
  const covered = new Function("node", `return ${shown}`);
  const before = covered(node);
  window.pressed = [];
  window.painted = [];
  addEventListener("keydown", (event) => pressed.push(event.timeStamp), true);
  const afterPaint = new MessageChannel();
  afterPaint.port1.onmessage = ({ data }) => {
    while (painted.length < data) painted.push(performance.now());
  };
  const everyFrame = () => {
    afterPaint.port2.postMessage(covered(node) - before);
    requestAnimationFrame(everyFrame);
  };
  everyFrame();
}"""
PAD_SHOWS = "Number(node.dataset.scored)"
PLOT_SHOWS = "document.querySelector('.js-plotly-plot')?._fullData?.[0].y.length ?? 0"


def coin_flips(count):
    return to_text(IdealCoin().sample(count, rng=count)[0])


def delays(page, node, shown, *, keys=KEYS, wait_for_each=False):
    node.evaluate(WATCH, shown)
    # An even rhythm would lock to the frame rate, and meet every frame at the same moment.
    jitter = np.random.default_rng(0).uniform(-0.2, 0.2, keys + 1)
    started = time.perf_counter()
    for count, key in enumerate(coin_flips(keys).lower(), start=1):
        page.keyboard.press(key)
        if wait_for_each:
            page.wait_for_function(f"painted.length >= {count}")
            page.locator("[data-test-script-state=notRunning]").wait_for()
            time.sleep(SETTLE_SECONDS)
        due = started + (count + jitter[count]) / KEYS_PER_SECOND
        time.sleep(max(0, due - time.perf_counter()))
    page.wait_for_function(f"painted.length >= {keys}")
    return np.subtract(*page.evaluate("[painted, pressed]"))


def history(flips):
    """Earlier rounds of 100 flips, as the browser keeps them."""
    rounds = IdealCoin().sample(flips, rng=1).reshape(-1, 100) if flips else []
    games = (
        Played(number, to_text(one), 100, "learned", "typed", lasted=100)
        for number, one in enumerate(rounds, start=-len(rounds))
    )
    return {"history": json.dumps(list(map(asdict, games)))}


def pad_delays(browser, url, opponent, first_flip, view, remembered):
    page = browser.new_page(**LAPTOP, **storage(url, history(remembered)))
    page.goto(url)
    for choice in ("Survival", opponent, view, "Paste flips"):
        page.get_by_role("button", name=choice, exact=True).click()
    page.get_by_label("Flips to add").fill(coin_flips(first_flip))
    page.get_by_role("button", name="Add these flips").click()
    page.locator(f"[data-scored='{first_flip}']").wait_for()
    measured = delays(page, page.get_by_test_id("flip-pad"), PAD_SHOWS)
    page.close()
    return measured


def plain_delays(browser, *options):
    """The plain page drops keys that come while it is busy, so each key waits for the last."""
    server = AppServer()
    server.command = [
        *(sys.executable, "-m", "streamlit", "run", PLAIN_PAGE, "--server.headless=true"),
        *("--server.address=127.0.0.1", f"--server.port={server.port}", *options),
        "--browser.gatherUsageStats=false",
    ]
    # Away from the project's folder, whose settings it would pick up.
    with tempfile.TemporaryDirectory() as folder, chdir(folder), server:
        page = browser.new_page(**LAPTOP)
        page.goto(server.url)
        page.locator(".js-plotly-plot .main-svg").first.wait_for()
        measured = delays(page, page.locator("body"), PLOT_SHOWS, keys=40, wait_for_each=True)
        page.close()
    return measured


def report(name, measured):
    median, p95 = np.percentile(measured, [50, 95])
    print(f"{name:70} median {median:6.1f} ms, p95 {p95:6.1f} ms")
    return median


def main():
    print(f"{KEYS_PER_SECOND} keys/s. Targets: 16 ms, 33 ms, and 5 times the plain page's speed.")
    with chromium() as browser:
        with AppServer() as app:
            medians = [
                report(
                    f"{opponent}, from flip {first:,}, view {view!r}, {remembered:,} remembered",
                    pad_delays(browser, app.url, opponent, first, view, remembered),
                )
                for opponent, first, view, remembered in (
                    ("Learned filter", 20, "Game", 0),
                    ("Learned filter", 20, "Game", 10_000),
                    ("Learned filter", 2000, "Game", 0),
                    ("Learned filter", 20, "Inside the filter", 0),
                    ("Paper's filter", 20, "Game", 0),
                    ("Paper's filter", 2000, "Game", 0),
                )
            ]
        for name, options in (
            ("Plain page", []),
            ("Plain page, postScriptGC off", ["--runner.postScriptGC=false"]),
        ):
            plain = report(name, plain_delays(browser, *options))
            print(f"  The pad is {plain / medians[0]:.1f} times as quick.")


if __name__ == "__main__":
    main()
