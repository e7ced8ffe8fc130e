import json
import re
import time

import pytest
from playwright.sync_api import expect

from fakecoin.detect import get_detector
from fakecoin.files import read_sequences
from fakecoin.flips import to_text
from fakecoin.game.replay import to_code
from fakecoin.game.round import Game
from fakecoin.simulate import IdealCoin
from tests.browser.visitor import button, pad, place_of
from tests.chromium import PHONE
from tests.server import AppServer


def press(page, name):
    button(page, name).click()


def expect_game(page, flips):
    expect(pad(page)).to_have_attribute("data-flips", flips)
    expect(pad(page)).to_have_attribute("data-scored", str(len(flips)))


def shown_chance(page):
    return float(pad(page).get_attribute("data-p-faker"))


@pytest.fixture
def play(app, visit):
    def open_game(url=app.url, **options):
        page = visit(url, reduced_motion="reduce", **options)
        expect(pad(page)).to_have_attribute("data-p-faker", re.compile(r"\d"))
        return page

    return open_game


def test_every_kind_of_key_flips_and_the_others_do_nothing(play):
    page = play()
    for key in ("h", "T", "r", "1", "c", "0", "ArrowLeft", "Alt+h", "ArrowRight", "x", "Enter"):
        page.keyboard.press(key)
    expect_game(page, "HTHTHT")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_no_key_is_lost_or_reordered_at_30_a_second(play):
    page, flips = play(), to_text(IdealCoin().sample(200, rng=5)[0])
    press(page, "200")
    started = time.monotonic()
    for count, flip in enumerate(flips):
        time.sleep(max(0, started + count / 30 - time.monotonic()))
        page.keyboard.press(flip)
    expect_game(page, flips)
    assert shown_chance(page) == pytest.approx(get_detector().judge(flips).p_faker, abs=1e-9)


def test_a_person_gets_the_same_number_from_the_page_the_command_and_the_library(
    play, data_dir, run_cli
):
    people = read_sequences([data_dir / "human" / "illinois_class.csv"]).sequences
    page, flips = play(), to_text(people[1].flips[:100])
    page.keyboard.type(flips)
    for method, title in (("paper", "Paper's filter"), ("learned", "Learned filter")):
        page.get_by_role("button", name=title, exact=True).click()
        expect_game(page, flips)
        (printed,) = json.loads(run_cli("score", flips, "--method", method, "--json")[1])
        assert shown_chance(page) == pytest.approx(printed["p_faker"], abs=1e-9)
        assert printed["p_faker"] == get_detector(method).judge(flips).p_faker


def test_a_round_from_being_caught_to_sharing_it(play):
    page, flips = play(), "HT" * 25
    press(page, "50")
    page.keyboard.type(flips[:30])
    caught = f"Caught at flip {get_detector().judge(flips).caught_at}"
    expect(page.locator(".remark")).to_have_text(f"{caught}!")
    page.keyboard.type(flips[30:] + "HHH")
    expect_game(page, flips)
    expect(page.get_by_test_id("result")).to_contain_text("You switched sides 49 times of 49")

    with page.expect_download() as download:
        press(page, "Download")
    assert to_text(read_sequences([download.value.path()]).sequences[0].flips) == flips
    press(page, "Share link")
    expect(page.get_by_test_id("replay-link")).to_be_visible()
    friend = play(page.get_by_test_id("replay-link").input_value())
    expect_game(friend, flips)
    expect(friend.get_by_test_id("result")).to_contain_text(caught)

    page.keyboard.press("Enter")
    expect_game(page, "")
    expect(page.locator(".rounds")).to_contain_text(caught.lower())


def test_help_marks_the_round_as_practice(play):
    page = play()
    page.keyboard.type("hht")
    expect(page.locator(".badge")).to_have_text("")
    page.keyboard.press("Backspace")
    expect_game(page, "HH")
    expect(page.locator(".badge")).to_have_text("Practice")
    press(page, "Restart")
    press(page, "Undo")
    expect_game(page, "HH")
    press(page, "Restart")
    press(page, "Let a real coin flip")
    expect(page.get_by_test_id("result")).to_contain_text("A coin has no habits")


def test_bad_text_and_a_damaged_link_leave_the_game_as_it_was(play, app):
    page = play()
    page.keyboard.type("htt")
    press(page, "Paste flips")
    page.get_by_label("Flips to add").fill("HT<b>")
    press(page, "Add these flips")
    expect(page.locator(".message")).to_contain_text("'<' (character 3) is not a flip")
    page.goto(f"{app.url}?game=1.learned.100.8.")
    expect(page.locator(".message")).to_contain_text("damaged")
    expect_game(page, "HTT")
    press(page, "Paste flips")
    page.get_by_label("Flips to add").fill("heads, 0")
    press(page, "Add these flips")
    expect_game(page, "HTTHT")


def test_a_game_outlasts_another_page_and_stays_private(play):
    page = play()
    page.keyboard.type("hht")
    expect_game(play(), "")
    page.get_by_role("link", name="Learn").click()
    expect(pad(page)).to_have_count(0)
    page.keyboard.type("tt")
    page.get_by_role("link", name="Play").first.click()
    expect_game(page, "HHT")


def test_a_shorter_length_or_a_double_click_on_the_coin_leaves_the_round_in_play(play):
    page, flips = play(), "HHT" * 21
    page.keyboard.type(flips)
    press(page, "50")
    expect(page.get_by_text("The next round will be 50 flips")).to_be_visible()
    expect_game(page, flips)

    coin = place_of(page, "Let a real coin flip")
    page.mouse.click(*coin)
    expect(page.get_by_test_id("result")).to_be_visible()
    page.mouse.click(*coin, click_count=2)
    press(page, "Share link")
    expect(page.get_by_test_id("replay-link")).to_be_visible()
    finished = pad(page).get_attribute("data-flips")
    assert (finished[:63], len(finished)) == (flips, 100)

    press(page, "Play again")
    expect(page.get_by_text("0 of 50 flips")).to_be_visible()
    press(page, "Undo")
    expect_game(page, finished)


def test_a_friends_link_never_replaces_the_players_round(play, app):
    page, friends = play(), "HT" * 25
    page.keyboard.type("hht")
    page.goto(f"{app.url}/?game={to_code(Game.of(friends))}")
    expect_game(page, friends)
    page.go_back()
    expect_game(page, "HHT")
    page.go_forward()
    expect_game(page, friends)
    press(page, "Play again")
    page.keyboard.type("t")
    expect_game(page, "HHTT")
    page.go_back()
    expect_game(page, "HHTT")


def test_links_work_under_a_base_path_that_ends_in_a_pages_name(play):
    with AppServer(STREAMLIT_SERVER_BASE_URL_PATH="coin-study") as server:
        page = play(server.url)
        page.keyboard.type("hht")
        press(page, "Share link")
        expect(page.get_by_test_id("replay-link")).to_have_value(
            f"{server.url}/?game={to_code(Game('HHT'))}"
        )
        page.goto(f"{server.url}/simulator?length=50")
        flips = page.locator(".still-tape").get_attribute("aria-label")
        press(page, "Open in the game")
        expect_game(page, flips)


def test_a_phone_plays_on_its_first_screen(play):
    page = play(**PHONE)
    for side in ("Heads", "Tails", "Tails"):
        button = page.get_by_role("button", name=side)
        expect(button).to_be_in_viewport(ratio=1)
        button.tap()
    expect_game(page, "HTT")
