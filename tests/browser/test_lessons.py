from playwright.sync_api import expect


def test_a_lesson_opens_by_its_link_asks_first_and_fits_the_screen(app, visit):
    page = visit(f"{app.url}/lessons?lesson=Evening+out")
    expect(page.get_by_role("button", name="About 80")).to_be_visible()
    expect(page.locator(".moral")).to_have_count(0)
    page.keyboard.press("3")
    expect(page.get_by_text("About 80 apart")).to_be_visible()
    expect(page.get_by_text("The share settles")).to_be_visible()
    expect(page.locator(".recall")).to_contain_text("Not quite")
    expect(page.locator(".moral")).to_be_in_viewport(ratio=1)
    page.keyboard.press("n")
    page.wait_for_url("**lesson=Real+tosses")
