"""A tosser's part of the store: their token, and a recording that is copied to the room."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NoReturn

import streamlit as st

from fakecoin.classroom.schema import hashed
from fakecoin.classroom.study_room import Member, Tosser
from fakecoin.errors import InputError
from fakecoin.study.recording import Notebook, Sitting
from fakecoin.ui import store
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.connection import admission
from fakecoin.ui.classroom.keyring import offer_name
from fakecoin.ui.pad.entry import entry_name, keys_since, stored_entry_and_edits
from fakecoin.ui.record.notebook import JOINED, Recording, joined_studies

_TOKEN = "study.token."
_NOTEBOOK = "study.notebook."
_PADS = "study-"


@dataclass(frozen=True)
class RoomRecording(Recording):
    """What one member has recorded in this browser. Their other devices have their own."""

    sender: Tosser = field(kw_only=True)
    member: Member = field(kw_only=True)

    @classmethod
    def of(cls, tosser: Tosser, member: Member) -> "RoomRecording":
        place = kept_here(member.id)
        return cls(place.name, place.pads, member.name, sender=tosser, member=member)

    def save(self, notebook: Notebook) -> NoReturn:
        # The room goes first, so that the pad never opens on details that it has refused.
        sitting = notebook.sittings[-1]
        self.sender.save(replace(sitting, entry=""), 0)
        self.sender.correct(sitting)
        super().save(notebook)

    def send(self) -> "RoomRecording":
        """Send what a pad left behind when it closed, and see what the room has then."""
        unsent = self._unsent()
        for sitting, edits in unsent:
            self.sender.save(sitting, edits)
        return replace(self, member=self.sender.look()[2] or self.member) if unsent else self

    def waiting(self) -> int:
        """How many valid tosses the room lacks."""
        held = {sitting.id: sitting.entry for sitting in self.member.sittings}
        new = "".join(keys_since(held.get(s.id, ""), s.entry) for s, _ in self._unsent())
        return len(new) - new.count("X")

    def everywhere(self) -> Notebook:
        """The member's tosses from all devices, sent or not."""
        sittings = (*self.member.sittings, *(sitting for sitting, _ in self._unsent()))
        return Notebook(tuple({sitting.id: sitting for sitting in sittings}.values()))

    def _unsent(self) -> list[tuple[Sitting, int]]:
        # A room that was restored from a backup lacks the sittings since.
        known = {s.id: s for s in (*self.read().sittings, *self.member.sittings)}
        keyed = ((s, *stored_entry_and_edits(self.pad_key(s))) for s in known.values())
        return [
            (replace(sitting, entry=entry), edits)
            for sitting, entry, edits in keyed
            if edits > self.member.edits.get(sitting.id, 0)
        ]


def kept_here(member_id: str) -> Recording:
    return Recording(_NOTEBOOK + member_id, f"{_PADS}{member_id}-")


def read_ahead() -> None:
    """Ask the browser for all that a study needs, in one round trip."""
    store.read_all(JOINED, _TOKEN, _NOTEBOOK, entry_name(_PADS), offer_name(""))


def own_tosser(code: str, browser_token: str) -> Tosser:
    """A personal link holds a token for this room alone, never the browser's own."""
    token = store.read(_TOKEN + code) or hashed(code, f"personal {browser_token}")[:32]
    return Tosser(admission().database, code, token)


def take_personal_link(current: Tosser) -> None:
    """If the page was opened by a personal link, become its tosser."""
    offer = offer_name(current.code)
    if not (link := store.read(offer)):
        return
    offered = replace(current, token=links.secret_in(link))
    *_, member = offered.look()
    store.write({offer: ""})
    if member is None:
        st.warning("That personal link is incomplete, or its tosser was removed from the study.")
        return
    *_, leaving = current.look()
    if leaving:
        with suppress(InputError):  # Their tosses then wait here, until they are back.
            RoomRecording.of(current, leaving).send()
    store.write({_TOKEN + current.code: offered.token}, precious=True)
    st.rerun()


def note_joined(code: str, member: Member) -> None:
    if joined_studies().get(code) != member.id:
        store.write({JOINED + code: member.id})
        st.rerun()


def leave(code: str) -> NoReturn:
    """Clear the tosser from this browser. With a new token, it can join as somebody else."""
    texts = kept_here(joined_studies().get(code, "nobody")).texts()
    new_token = {_TOKEN + code: secrets.token_urlsafe(24)}
    store.write(dict.fromkeys([*texts, JOINED + code], "") | new_token)
    st.rerun()
