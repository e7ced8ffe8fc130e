import pytest
from playwright.sync_api import expect

from fakecoin.ui.sitemap import PAGES
from tests.browser.visitor import MAIN_RESULTS
from tests.chromium import PHONE


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_by_its_own_address_fits_a_phone_and_calls_no_other_host(app, visit, name):
    page, requested = visit("about:blank", **PHONE), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{app.url}/{PAGES[name].address}")

    expect(page).to_have_title(f"{name} · fakecoin")
    expect(page.get_by_role("heading").first).to_be_visible()
    expect(page.get_by_text(MAIN_RESULTS[name]).first).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    groups = page.locator(".st-key-navigation-groups a")
    expect(groups).to_have_text(["Play", "Learn", "Classroom", "Tosses"])
    assert len({link.bounding_box()["y"] for link in groups.all()}) == 1
    expect(page.locator(".st-key-navigation strong").last).to_have_text(name)
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    assert [url for url in requested if not url.startswith((app.url, "blob:", "data:"))] == []


def test_a_group_opens_on_its_first_page_and_offers_the_others(app, visit):
    page = visit(app.url, **PHONE)
    navigation = page.locator(".st-key-navigation")
    for label, name in [
        ("Learn", "Lessons"),
        ("Compare", "Compare"),
        ("Tosses", "Toss study"),
        ("Record", "Record"),
        ("Play", "Play"),
    ]:
        navigation.get_by_role("link", name=label, exact=True).tap()
        expect(page).to_have_title(f"{name} · fakecoin")
    expect(navigation.get_by_role("link")).to_have_count(4)
