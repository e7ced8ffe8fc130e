"""Text in the accent's colour or on it has WCAG's contrast of 4.5 to 1, in both themes."""

import pytest
from playwright.sync_api import expect

from fakecoin.ui.sitemap import PAGES
from tests.browser.visitor import MAIN_RESULTS, button

CHOSEN = "[aria-checked=true], [aria-pressed=true], [aria-selected=true], [kind^=primary], .primary"
# Paints each text's backgrounds from the outside in, and then its colour, on a canvas.
CONTRASTS = """(nodes) => nodes.flatMap((node) => [node, ...node.querySelectorAll("*")])
  .filter((node) => [...node.childNodes].some((child) => child.data?.trim()))
  .map((node) => {
    const canvas = document.createElement("canvas").getContext("2d");
    const paint = (colour) => {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
      const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (value) =>
        value > 10 ? ((value / 255 + 0.055) / 1.055) ** 2.4 : value / 255 / 12.92);
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
    };
    const around = (one) => one ? [...around(one.parentElement ?? one.parentNode.host), one] : [];
    const behind = around(node).map((one) => paint(getComputedStyle(one).backgroundColor)).at(-1);
    const text = paint(getComputedStyle(node).color);
    return [node.textContent, Math.max(text / behind, behind / text)];
  })"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_what_is_chosen_or_primary_can_be_read(app, visit, theme):
    page, contrasts = visit("about:blank", color_scheme=theme, reduced_motion="reduce"), []
    for name, chosen in [("Play", "Learned"), ("Record", "Heads")]:
        page.goto(f"{app.url}/{PAGES[name].address}")
        expect(page.get_by_text(MAIN_RESULTS[name]).first).to_be_visible()
        expect(page.locator(CHOSEN).filter(has_text=chosen).first).to_be_visible()
        contrasts += page.locator(CHOSEN).evaluate_all(CONTRASTS)
    (start := button(page, "Start recording")).hover()
    start.evaluate("node => Promise.all(node.getAnimations().map((one) => one.finished))")
    contrasts += start.evaluate_all(CONTRASTS)
    assert {"Heads", "Start recording", "Add these flips"} <= dict(contrasts).keys()
    assert [(text, ratio) for text, ratio in contrasts if ratio < 4.5] == []
