"""The filter page in Chromium, at 1,000 particles: from a key or a click until it is painted.

python -m benchmarks.filter_page
"""

import numpy as np

from tests.chromium import LAPTOP, chromium
from tests.server import AppServer

STEPS, CHANGES = 60, 12
# The stage writes its step and its settings' stamp once it has drawn them.
TIMER = """root => {
  window.times = [];
  const begin = (event) => (window.began = event.timeStamp);
  for (const type of ["keydown", "click"]) addEventListener(type, begin, true);
  const end = () => times.push(performance.now() - began);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(end)))
    .observe(root, { attributeFilter: ["data-stamp"] });
}"""


def timed(page, actions):
    page.evaluate("times = []")
    for done, action in enumerate(actions):
        action()
        page.wait_for_function(f"times.length > {done}")
        page.wait_for_timeout(300)  # A quick lecturer.
    return np.quantile(page.evaluate("times"), [0.5, 0.95])


def main():
    with AppServer() as app, chromium() as browser:
        for query in ("", "?flips=Typical+person"):
            page = browser.new_page(**LAPTOP)
            page.goto(f"{app.url}/filter{query}")
            page.locator("[data-step]").wait_for()
            page.keyboard.press("s")
            page.locator("[data-step='0']").wait_for()
            page.locator("[data-step]").evaluate(TIMER)
            step = timed(page, [lambda page=page: page.keyboard.press("ArrowRight")] * STEPS)
            switch = [page.get_by_role("radio", name=name, exact=True) for name in ("Off", "On")]
            change = timed(page, [one.click for one in switch] * (CHANGES // 2))
            print(f"/filter{query}, median and 95th percentile")
            print("  A step: {:.0f} and {:.0f} ms (target 100)".format(*step))
            print("  A changed setting: {:.0f} and {:.0f} ms (target 300)".format(*change))
            page.close()


if __name__ == "__main__":
    main()
