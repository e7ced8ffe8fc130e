"""How long a class's reveal and the study page take, alone and beside two long comparisons."""

import argparse
import time

from playwright.sync_api import expect

from tests.chromium import LAPTOP, chromium
from tests.server import AppServer


def ready_to_reveal(page, url):
    page.goto(f"{url}/classroom")
    page.get_by_role("button", name="Try with a simulated class").click()
    button = page.get_by_role("button", name="Start the reveal")
    expect(button).to_be_enabled()
    return button.click


def ready_to_study(page, url):
    return lambda: page.goto(f"{url}/study")


def measure(browser, get_ready, long_jobs):
    """Seconds until the first chart, on a new server so that no result is cached."""
    with AppServer(FAKECOIN_DATABASE_URL="sqlite://") as app, browser.new_context(**LAPTOP) as user:
        page = user.new_page()
        act = get_ready(page, app.url)
        for seed in range(long_jobs):
            compare = user.new_page()
            compare.goto(f"{app.url}/compare?view=simulated&count=2000&seed={seed}")
            expect(compare.get_by_text("Running every method")).to_be_visible()
        page.bring_to_front()  # In a background tab, Playwright waits a second or more to click.
        time.sleep(3)
        began = time.perf_counter()
        act()
        page.locator(".js-plotly-plot:visible").first.wait_for(timeout=180_000)
        return time.perf_counter() - began


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    expect.set_options(timeout=60_000)
    with chromium() as browser:
        for name, get_ready in {"Reveal": ready_to_reveal, "Study page": ready_to_study}.items():
            alone, beside = (measure(browser, get_ready, long_jobs) for long_jobs in (0, 2))
            print(f"{name}: {alone:.1f} s alone, {beside:.1f} s beside two comparisons")


if __name__ == "__main__":
    main()
