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


def test_the_keys_work_after_a_field_was_used(app, visit):
    page = visit(f"{app.url}/lessons")
    page.get_by_label("Set of pairs").fill("7")
    page.keyboard.press("Enter")
    page.wait_for_url("**set=7")
    page.keyboard.press("a")
    expect(page.get_by_text("You said A")).to_be_visible()
    page.get_by_role("radio", name="Long runs").click()
    expect(page.get_by_role("button", name="7 in a row")).to_be_visible()
    page.keyboard.press("3")
    page.get_by_label("Flips", exact=True).fill("400")
    page.keyboard.press("Enter")
    expect(page.get_by_text("in 400 flips")).to_be_visible()
    page.get_by_label("Flips", exact=True).click()
    page.keyboard.press("d")
    expect(page.get_by_text("in 800 flips")).to_be_visible()
    page.keyboard.press("n")
    expect(page.get_by_text("Varga")).to_be_visible()
