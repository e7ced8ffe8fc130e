"""Codes, nicknames and the limits on trying."""

from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.classroom import Database, Instructor, NoSuchRoomError
from fakecoin.classroom.limits import Admission
from fakecoin.classroom.room import MAX_STUDENTS, clean_code, clean_nickname
from fakecoin.errors import InputError

CAMPUS = "192.0.2.1"


@pytest.fixture
def room():
    with closing(Database("sqlite://")) as database:
        room = SimpleNamespace(code=Instructor.open_room(database, 20).code, now=0)
        room.wrong_code = "BBBBBB" if room.code != "BBBBBB" else "CCCCCC"
        room.admission = Admission(database, clock=lambda: room.now)
        yield room


def mistype(room, token, times, address=CAMPUS):
    for _ in range(times):
        with pytest.raises(NoSuchRoomError):
            room.admission.admit(room.wrong_code, token, address)


def test_a_guessing_browser_waits_a_minute_and_holds_nobody_else_up(room):
    mistype(room, "guesser", 10)
    for code in [room.wrong_code] * 2_000 + [room.code]:
        with pytest.raises(InputError, match="Wait a minute"):
            room.admission.admit(code, "guesser", CAMPUS)
    assert room.admission.admit(room.code, "neighbour", CAMPUS).code == room.code
    room.now = 61
    assert room.admission.admit(room.code, "guesser", CAMPUS).code == room.code


def test_a_full_class_of_poor_typists_gets_in_from_one_address(room):
    for number in range(MAX_STUDENTS):
        mistype(room, f"token {number}", 3)
        entry = room.admission.admit(room.code, f"token {number}", CAMPUS).join(f"Student {number}")
    assert entry.id == MAX_STUDENTS


def test_an_address_that_keeps_guessing_loses_only_its_newcomers(room):
    room.admission.admit(room.code, "seated", CAMPUS).join("Student 1")
    for number in range(200):
        mistype(room, f"token {number}", 10)
    with pytest.raises(InputError, match="from your network"):
        room.admission.admit(room.code, "newcomer", CAMPUS)
    assert room.admission.admit(room.code, "seated", CAMPUS).seat().entry.nickname == "Student 1"
    assert room.admission.admit(room.code, "newcomer", "192.0.2.2").code == room.code


@pytest.mark.parametrize("address", ["this computer", "10.1.2.3"])
def test_behind_a_proxy_that_hides_addresses_guessers_shut_nobody_else_out(room, address):
    for number in range(200):
        mistype(room, f"token {number}", 10, address)
    with pytest.raises(InputError, match="Wait a minute"):
        room.admission.admit(room.code, "token 0", address)
    assert room.admission.admit(room.code, "newcomer", address).code == room.code


def test_an_address_opens_a_hundred_rooms_an_hour(room):
    for _ in range(100):
        room.admission.count_new_room(CAMPUS, simulated=True)
        room.admission.count_new_room(CAMPUS)
    with pytest.raises(InputError, match="100 rooms within an hour"):
        room.admission.count_new_room(CAMPUS)
    room.now = 3_601
    room.admission.count_new_room(CAMPUS)


@pytest.mark.parametrize("length", [19, 501, -1])
def test_the_number_of_flips_is_limited(room, length):
    with pytest.raises(InputError, match="between 20 and 500"):
        Instructor.open_room(room.admission.database, length)


@pytest.mark.parametrize("typed", ["", "BCDFG", "BCDFGHJ", "ABCDEF", "123456", "B" * 10_000])
def test_what_cannot_be_a_code_is_refused(typed):
    with pytest.raises(NoSuchRoomError, match="6 letters"):
        clean_code(typed)


@pytest.mark.parametrize("typed", ["", " \n", "\u200b\u200d", "x" * 25])
def test_an_invisible_or_long_nickname_is_refused(typed):
    with pytest.raises(InputError, match="nickname"):
        clean_nickname(typed)


@given(st.text(st.characters(), max_size=30))
def test_any_text_is_refused_or_becomes_one_storable_line(typed):
    with suppress(InputError):
        nickname = clean_nickname(typed)
        assert nickname.splitlines() == [nickname] == [clean_nickname(nickname)]
        assert b"\0" not in nickname.encode()
