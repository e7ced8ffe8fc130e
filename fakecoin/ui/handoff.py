"""Opening flips on another page. The address says which, and that page reads them as they are now.

So a refresh, Back or a second tab shows the same flips, and a class that grows is followed.
"""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn
from urllib.parse import urlencode

import streamlit as st

from fakecoin.flips import Flips, NamedSequence, parse_flips, to_text
from fakecoin.game.replay import LINK_PARAMETER, to_code
from fakecoin.game.round import Game
from fakecoin.ui import store
from fakecoin.ui.sitemap import PAGES

ROOM_PARAMETER = "class"
STUDY_ROOM_PARAMETER = "room"
SENT_PARAMETER = "sent"
KEPT_SENDINGS = 10


@dataclass(frozen=True)
class SentSequences:
    label: str
    sequences: Sequence[NamedSequence]


def open_in_game(flips: Flips) -> NoReturn:
    _open("Play", {LINK_PARAMETER: to_code(Game.of(to_text(flips)))})


def open_in_compare(label: str, sequences: Sequence[NamedSequence]) -> NoReturn:
    """``label`` says where the sequences come from, and whether they are simulated."""
    rows = [(s.id, to_text(s.flips), s.is_fake, s.source, s.participant) for s in sequences]
    content = json.dumps([label, rows]).encode()
    digest = store.digest_of(content)
    store.write({f"sent.{digest}": str(time.time())})
    store.write_files("sent", [content])
    _open("Compare", {"view": "sent", SENT_PARAMETER: digest})


def open_class_in_compare(code: str) -> NoReturn:
    _open("Compare", {"view": "sent", ROOM_PARAMETER: code})


def open_class_in_study(code: str) -> NoReturn:
    _open("Toss study", {"data": "class", ROOM_PARAMETER: code})


def open_study_room(page: str, code: str) -> NoReturn:
    _open(page, {"data": "room", STUDY_ROOM_PARAMETER: code})


def open_recording_in_study() -> NoReturn:
    _open("Toss study", {"data": "recorded"})


def sent_sequences() -> SentSequences | None:
    """What the address names. None if this browser does not have it."""
    if code := st.query_params.get(ROOM_PARAMETER):
        return _class_sequences(code)
    digest = st.query_params.get(SENT_PARAMETER, "")
    sendings = store.read_all("sent.")
    if old := sorted(sendings, key=lambda name: float(sendings[name]))[:-KEPT_SENDINGS]:
        store.write(dict.fromkeys(old, ""))
    if f"sent.{digest}" not in sendings:
        return None
    content = store.read_files("sent", [digest]).get(digest)
    return store.remembered("sent", digest, lambda: _unpacked(content)) if content else None


def _unpacked(content: bytes) -> SentSequences:
    label, rows = json.loads(content)
    return SentSequences(
        label, [NamedSequence(name, parse_flips(flips), *rest) for name, flips, *rest in rows]
    )


def _class_sequences(code: str) -> SentSequences | None:
    # Imported late, so that the other pages do not wait for the database's libraries.
    from fakecoin.classroom.data import class_sequences
    from fakecoin.ui.classroom.keyring import own_class

    if (found := own_class(code)) is None:
        return None
    room, entries = found
    return store.remembered(
        "sent", (code, entries), lambda: SentSequences(room.label, class_sequences(room, entries))
    )


def _open(page: str, query: dict[str, str]) -> NoReturn:
    store.go_to(f"./{PAGES[page].address}?{urlencode(query)}")
