"""The HTML of a room before its reveal: the invitation, the progress, the sheet to print."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import segno
from markupsafe import Markup

from fakecoin.classroom.address import join_link
from fakecoin.classroom.paper import Sheet
from fakecoin.classroom.room import SIDES, Entry, Room, Task, by_student
from fakecoin.flips import Flips, parse_flips
from fakecoin.report.html import TEMPLATES, tag, tape
from fakecoin.wording import counted

_NAMES_SHOWN = 6


def heading(title: str, detail: str) -> Markup:
    return tag("div", "class-slide", tag("h1", "", title), tag("p", "", detail))


def card(title: str, detail: str, *more: Markup, style: str = "", above: str = "") -> Markup:
    """A phone's message."""
    words = tag("small", "", above), tag("h2", "", title), tag("p", "", detail)
    return tag("div", f"class-card {style}", *words, *more)


@lru_cache(maxsize=64)
def ballot_card(text: str, scene: str, tapes: tuple[str, ...]) -> Markup:
    """The question on a phone. Every phone in a hall asks for the same one."""
    sides = (
        tag("div", "class-side", tag("b", "", side), flip_tape(parse_flips(flips)))
        for side, flips in zip(SIDES, tapes, strict=False)
    )
    return card(text, scene, style="question") + tag("div", "", *sides)


def vote_count(votes: int, page_url: str, code: str) -> Markup:
    """With the way in, for a phone that comes late."""
    way_in = f"Vote at {page_url.removeprefix('https://')} with " if page_url else "Room "
    return tag(
        "p",
        "vote-count",
        tag("b", "", counted(votes, "vote")),
        tag("span", "", way_in, tag("b", "", code)),
    )


def flip_tape(flips: Flips) -> Markup:
    columns = 20 if len(flips) <= 120 else 25 if len(flips) <= 200 else 50
    return tape(flips, columns=columns, phone_columns=columns)


def number(value: str, label: str) -> Markup:
    return tag("div", "class-number", tag("b", "", value), label)


def roster(chips: Iterable[Markup]) -> Markup:
    return tag("ul", "class-roster", *chips)


def progress(room: Room, entries: Iterable[Entry]) -> Markup:
    """Who is in the room and how far they are. It never shows a task."""
    done = {name: room.progress(own) for name, own in by_student(entries).items()}
    finished = sum(share == 1 for share in done.values())
    title = f"{finished} of {len(done)} finished" if done else "Waiting for the class…"
    tasks = "Everyone fakes" if room.everyone_fakes else "Half of you toss, half of you fake"
    if room.pairs:
        tasks = "Make one sequence up, and toss another"
    chips = roster(
        tag("li", f"filling {'finished' if share == 1 else ''}", tag("bdi", "", name), done=share)
        for name, share in done.items()
    )
    return heading(title, f"{tasks}: {room.length} flips each.") + tag("div", "class-fit", chips)


def printable_sheet(room: Room) -> str:
    """The instructions and a grid, as a page of its own."""
    sides = [f"Sequence {side}" for side in SIDES] if room.pairs else [""]
    return TEMPLATES.get_template("sheet.html").render(room=room, sides=sides)


def sheets_summary(room: Room, sheets: Sequence[Sheet]) -> str:
    """What is about to be added, so that a misread file shows before it is."""
    names = ", ".join(sheet.name or "no name" for sheet in sheets[:_NAMES_SHOWN])
    lengths = sorted({len(flips) for sheet in sheets for flips in sheet.flips})
    span = f"{lengths[0]:,}" + (f" to {lengths[-1]:,}" if len(lengths) > 1 else "")
    known = sum(sheet.task is not Task.UNKNOWN for sheet in sheets)
    return (
        f"{counted(len(sheets), 'pair' if room.pairs else 'sequence')} of {span} flips: "
        f"{names}{'…' if len(sheets) > _NAMES_SHOWN else '.'} "
        f"The truth is given for {'all' if known == len(sheets) else known or 'none'} of them."
    )


def invitation(page_url: str, code: str) -> Markup:
    """The QR code, with the address and the code for those who would rather type."""
    image = qr_code(join_link(page_url, code))
    # In pieces, so that a narrow column breaks it at a slash or a colon, and not within a word.
    pieces = re.split(r"(?<=\w)(?=[/:]\w)", page_url.removeprefix("https://"))
    address = tag("b", "", Markup("<wbr>").join(pieces))
    words = tag("p", "", "or go to ", address, " and enter")
    return tag("div", "class-invitation", image, words, large_code(code))


def qr_code(link: str) -> Markup:
    image = segno.make_qr(link, error="m").svg_data_uri(scale=8, light="white")
    return Markup('<img alt="QR code to join" src="{}">').format(image)


def large_code(code: str) -> Markup:
    half = len(code) // 2
    return tag("div", "class-code", tag("span", "", code[:half]), tag("span", "", code[half:]))
