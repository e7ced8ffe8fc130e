"""The system's Chromium under Playwright, for browser tests and benchmarks."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "is_mobile": True}
# Under a debugger such as Playwright, V8 otherwise parses Plotly five times over to place one error
# that Plotly catches. That takes 0.4 s, which no visitor waits.
_EAGER_POSITIONS = "--js-flags=--no-enable-lazy-source-positions"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[_EAGER_POSITIONS])
        yield browser
        browser.close()
