"""The game's own websocket: the same answers as the wire's, to the same visitors only."""

import asyncio
import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from fakecoin.detect import get_detector
from fakecoin.errors import InputError
from fakecoin.game.history import Played
from fakecoin.game.round import Game
from fakecoin.ui.game.answer import Player, Request, answer
from fakecoin.ui.game.socket import ADDRESS, MAX_REQUEST_LENGTH, reply_to
from tests.server import AppServer

FLIPS = "HTTHHHTHTT"
EARLIER = asdict(Played(0, FLIPS * 5, 50, "learned", "typed", lasted=50))


@pytest.fixture(scope="module")
def open_socket():
    with AppServer() as app:
        address = f"ws://127.0.0.1:{app.port}/{ADDRESS}"
        yield lambda origin=app.url: connect(address, origin=origin, proxy=None)


def ask(socket, **request):
    socket.send(json.dumps({"id": "a", "game": asdict(Game(FLIPS))} | request))
    return json.loads(zlib.decompress(socket.recv(timeout=60)))


def test_the_tree_holds_the_detectors_chance_for_every_next_five_flips(open_socket):
    with open_socket() as socket:
        reply = ask(socket)
    assert (reply["id"], len(reply["frames"]), len(reply["ahead"])) == ("a", 11, 62)
    for path, frame in reply["ahead"].items():
        assert frame[5] == pytest.approx(get_detector().judge(FLIPS + path).p_faker, abs=1e-9)


def test_a_history_stays_with_the_socket_that_sent_it(open_socket):
    with open_socket() as own, open_socket() as other:
        assert ask(own, stamp="s", history=[EARLIER])["history"]["games"]
        assert "frames" in ask(own, stamp="s")
        assert ask(other, stamp="s") == {"wantsHistory": True, "id": "a"}


def test_a_page_of_another_site_is_refused(open_socket):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket("https://elsewhere.example")


def test_a_bad_request_gets_a_message_and_the_next_one_an_answer(open_socket):
    with open_socket() as socket:
        assert "is not a flip" in ask(socket, paste="HT\ud83d")["error"]
        assert "damaged" in ask(socket, have=-(10**12))["error"]
        assert "damaged" in ask(socket, history=[EARLIER] * 2001)["error"]
        assert "frames" in ask(socket)


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("{", 1007),
        ("[]", 1007),
        ("{}", 1007),
        (b"{}", 1007),
        ("[" * 10**5, 1007),
        (" " * (MAX_REQUEST_LENGTH + 1), 1009),
    ],
    ids=["cut short", "a list", "no id", "bytes", "too deep", "too long"],
)
def test_what_is_no_request_closes_the_socket(open_socket, message, code):
    with open_socket() as socket:
        socket.send(message)
        with pytest.raises(ConnectionClosedError) as closed:
            socket.recv(timeout=60)
    assert closed.value.rcvd.code == code


@pytest.mark.parametrize(
    ("changes", "more", "gets_a_thread"),
    [
        ({"flips": FLIPS + "HT"}, {}, False),
        ({"flips": FLIPS[:-1], "origin": "practice"}, {}, False),
        ({"flips": FLIPS * 7}, {"have": 70}, True),
        ({"opponent": "paper"}, {}, True),
        ({"length": None}, {}, True),
        ({}, {"history": [EARLIER]}, True),
    ],
)
def test_only_a_keystroke_is_answered_on_the_event_loop(changes, more, gets_a_thread):
    player, game = Player(), asdict(Game(FLIPS))
    answer(Request.of({"game": game}), player)
    text = json.dumps({"id": "a", "game": game | changes, "have": 10, "stamp": None} | more)
    with (
        mock.patch("asyncio.to_thread", wraps=asyncio.to_thread) as to_thread,
        ThreadPoolExecutor() as thread,  # Playwright may hold this thread's event loop.
    ):
        reply = thread.submit(asyncio.run, reply_to(text, player)).result()
    assert "frames" in json.loads(zlib.decompress(reply))
    assert to_thread.called == gets_a_thread


ODD_VALUES = some.sampled_from(
    [None, True, 0, -1, 50, 10**400, 1.5, "", "HT", "varga", "coin", "9-ab", "x", [], [1], {}]
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(some.data())
def test_any_odd_field_gives_an_answer_or_a_message(data):
    game = asdict(Game(FLIPS * 2, data.draw(some.sampled_from([20, None])), number=1, stopped=True))
    request = {"game": game, "have": 0, "inside": True, "stamp": "s", "history": [dict(EARLIER)]}
    part = data.draw(some.sampled_from([request, game, request["history"][0]]))
    part[data.draw(some.sampled_from(list(part)))] = data.draw(ODD_VALUES)
    with suppress(InputError):
        assert json.dumps(answer(Request.of(request), Player()), allow_nan=False)
