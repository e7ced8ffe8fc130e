import json
import re
import time
from dataclasses import asdict

import pytest
from playwright.sync_api import expect

from fakecoin.detect import get_detector
from fakecoin.files import read_sequences
from fakecoin.flips import to_text
from fakecoin.game.history import Played
from fakecoin.game.replay import to_code
from fakecoin.game.round import Game
from fakecoin.simulate import IdealCoin
from fakecoin.ui.game.socket import ADDRESS
from tests.browser.visitor import button, expect_connection, pad, place_of, storage
from tests.chromium import PHONE
from tests.line import Line
from tests.server import AppServer

WIN = to_text(IdealCoin().sample(50, rng=0)[0])


def press(page, name):
    button(page, name).click()


def expect_game(page, flips):
    expect(pad(page)).to_have_attribute("data-flips", flips)
    expect(pad(page)).to_have_attribute("data-scored", str(len(flips)))


def shared_text(page):
    expect(page.get_by_label("Text to share")).to_be_visible()
    return page.get_by_label("Text to share").input_value()


def result(page):
    return page.get_by_test_id("result")


def shown_chance(page):
    return float(pad(page).get_attribute("data-p-faker"))


def requests_on_the_socket(page):
    """A list that grows by every request on a game's socket that opens from now on."""
    sent = []

    def follow(socket):
        if socket.url.endswith(ADDRESS):
            socket.on("framesent", lambda frame: sent.append(json.loads(frame)))

    page.on("websocket", follow)
    return sent


def wait_until(page, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)


@pytest.fixture
def play(app, visit):
    def open_game(url=app.url, **options):
        page = visit(url, reduced_motion="reduce", **options)
        expect(page.locator(".headline")).not_to_be_empty()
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
    press(page, "200")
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
    expect(result(page)).to_contain_text("You switched sides 49 times of 49")

    with page.expect_download() as download:
        press(page, "Download")
    assert to_text(read_sequences([download.value.path()]).sequences[0].flips) == flips
    press(page, "Share")
    friend = play(shared_text(page).split()[-1])
    expect_game(friend, flips)
    expect(result(friend)).to_contain_text(caught)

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
    expect(result(page)).to_contain_text("A coin has no habits")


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
    expect(result(page)).to_be_visible()
    page.mouse.click(*coin, click_count=2)
    press(page, "Share")
    shared_text(page)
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
    press(page, "Undo")
    page.keyboard.type("t")
    expect_game(page, "HHTT")
    page.go_back()
    expect_game(page, "HHTT")


def test_the_socket_and_links_work_under_a_base_path_that_ends_in_a_pages_name(play):
    with AppServer(STREAMLIT_SERVER_BASE_URL_PATH="coin-study") as server:
        page = play(server.url)
        sent = requests_on_the_socket(page)
        page.reload()
        wait_until(page, lambda: sent)
        page.keyboard.type("hht")
        wait_until(page, lambda: sent[-1]["game"]["flips"] == "HHT")
        press(page, "Share")
        link = shared_text(page).split()[-1]
        assert link == f"{server.url}/?game={to_code(Game('HHT'))}"
        page.goto(f"{server.url}/simulator?length=50")
        flips = page.locator(".still-tape").get_attribute("aria-label")
        press(page, "Open in the game")
        expect_game(page, flips)


def test_a_round_plays_behind_a_proxy_that_adds_a_prefix_and_passes_no_socket_of_ours(app, visit):
    with Line(app, prefix="/~/+", refusing=ADDRESS) as host:
        page = visit("about:blank")
        sent = requests_on_the_socket(page)
        page.goto(f"{host.url}/")
        press(page, "50")
        page.keyboard.type(WIN)
        expect(result(page)).to_contain_text("You win!")
        assert shown_chance(page) == pytest.approx(get_detector().judge(WIN).p_faker, abs=1e-9)
        assert host.refused
        assert not sent
        page.get_by_role("link", name="Classroom").click()
        expect(page).to_have_url(f"{host.url}/classroom")
        page.reload()
        expect(page.get_by_role("heading", name="Real or fake")).to_be_visible()


def test_a_reply_counts_though_the_pad_has_asked_again_since(app, visit):
    page, sockets, held = visit("about:blank"), [], []

    def hold_coins(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: held.append(text) if "coin" in text else server.send(text))
        sockets.append(server)

    page.route_web_socket(f"**/{ADDRESS}", hold_coins)
    page.goto(app.url)
    expect(page.locator(".headline")).not_to_be_empty()
    wait_until(page, lambda: sockets)
    page.keyboard.type(WIN[:20])
    expect_game(page, WIN[:20])
    press(page, "Let a real coin flip")
    wait_until(page, lambda: len(held) == 2)
    sockets[0].send(held[0])
    expect(pad(page)).to_have_attribute("data-flips", re.compile("[HT]{100}"))
    assert len(sockets) == 1


def test_a_result_is_fixed_and_a_round_played_again_is_practice(play):
    page = play()
    expect(pad(page)).not_to_contain_text("Caught")
    press(page, "50")
    page.keyboard.type(WIN)
    expect(result(page)).to_contain_text("You win!")
    page.keyboard.press("Enter")
    page.keyboard.type(WIN)
    expect(page.locator(".badge")).to_have_text("Practice: played before")
    page.keyboard.press("Enter")
    page.keyboard.type("HHHHHH" + "HT" * 22)
    expect(result(page)).to_contain_text("Caught at flip")
    press(page, "Longest-run rule")
    expect(page.get_by_text("The next round will be")).to_be_visible()
    expect(result(page)).to_contain_text("Caught at flip")

    # Undone, it is practice, and the longest-run rule lets it through.
    page.keyboard.press("Backspace")
    press(page, "Longest-run rule")
    page.keyboard.type("t")
    expect(result(page)).to_contain_text("Not caught in 50 flips")
    page.reload()
    outcomes = [r"Learned filter, 50 flips: caught at flip \d+$", "played before", "survived$"]
    expect(page.locator(".rounds li")).to_have_text(list(map(re.compile, outcomes)))


def test_leaving_a_round_after_the_catch_is_a_loss(play):
    page = play()
    page.keyboard.type("ht" * 15)
    expect_game(page, "HT" * 15)
    press(page, "Restart")
    expect(page.locator(".rounds")).to_contain_text("caught at flip")


def test_survival_remembers_across_a_lost_server_until_told_to_forget(play, line):
    earlier = asdict(Played(-1, WIN, 50, "learned", "typed", lasted=50))
    page = play(line.url, **storage(line.url, {"history": json.dumps([earlier])}))
    press(page, "Survival")
    expect(page.get_by_text("It remembers 50 flips")).to_be_visible()
    sent = requests_on_the_socket(page)
    page.reload()
    expect(page.get_by_text("It remembers 50 flips")).to_be_visible()
    wait_until(page, lambda: any("history" in request for request in sent))
    sent.clear()
    with line.cut():
        expect_connection(page, connected=False)
    caught_at = get_detector().remembering([WIN]).judge(WIN).caught_at
    for count, flip in enumerate(WIN[:caught_at], start=1):
        if count == 10:
            wait_until(page, lambda: any("history" in request for request in sent))
            sent.clear()
        if count == caught_at:
            assert sent
            assert not any("history" in request for request in sent)
        page.keyboard.press(flip)
        expect_game(page, WIN[:count])
    page.keyboard.type("hh")
    expect(result(page)).to_contain_text(f"You lasted {caught_at - 1} flips")
    expect(result(page)).to_contain_text("You played those flips before")
    expect_game(page, WIN[:caught_at])

    press(page, "Share")
    friend = play(shared_text(page).split()[-1], **PHONE)
    expect(friend.get_by_role("heading", name=f"Lasted {caught_at - 1} flips")).to_be_in_viewport(
        ratio=1
    )
    expect(button(friend, "Beat this")).to_be_in_viewport(ratio=1)
    button(friend, "Beat this").tap()
    expect(friend.get_by_text(f"To beat: {caught_at - 1}")).to_be_visible()
    expect(friend.get_by_text("Last as long as you can below")).to_be_visible()

    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Forget me")
    expect(page.get_by_text("Last as long as you can below")).to_be_visible()
    expect(page.locator(".history")).to_be_empty()
    assert WIN[:caught_at] not in page.evaluate("JSON.stringify(localStorage)")


def test_a_shared_round_typed_again_is_practice_and_then_the_arrows_scroll(play, app):
    page = play(f"{app.url}/?game={to_code(Game(WIN, 50))}")
    press(page, "Beat this")
    page.keyboard.type(WIN)
    expect(page.locator(".badge")).to_have_text("Practice: played before")
    page.reload()
    expect(page.locator(".history")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 0")


@pytest.mark.parametrize("size", [(390, 750), (360, 640), (750, 340), (640, 340)], ids=str)
def test_a_phone_plays_on_its_first_screen_in_both_views(play, size):
    page = play(**PHONE | {"viewport": dict(zip(("width", "height"), size, strict=True))})
    for view, side in (("Inside the filter", "Heads"), ("Game", "Tails")):
        page.get_by_role("button", name=view, exact=True).click()
        page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
        for part in (page.locator(".meter"), button(page, side), button(page, "Undo")):
            expect(part).to_be_in_viewport(ratio=1)
        button(page, side).tap()
    expect_game(page, "HT")
