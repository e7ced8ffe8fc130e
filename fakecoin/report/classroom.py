"""The HTML that the classroom's screens share."""

from collections.abc import Iterable

import segno
from markupsafe import Markup

from fakecoin.classroom.address import join_link
from fakecoin.flips import Flips
from fakecoin.report.html import tag, tape
from fakecoin.wording import counted


def heading(title: str, detail: str) -> Markup:
    return tag("div", "class-slide", tag("h1", "", title), tag("p", "", detail))


def card(title: str, detail: str, *more: Markup, style: str = "", above: str = "") -> Markup:
    """A phone's message."""
    words = tag("small", "", above), tag("h2", "", title), tag("p", "", detail)
    return tag("div", f"class-card {style}", *words, *more)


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


def roster(chips: Iterable[Markup], class_size: int) -> Markup:
    """Names as chips, smaller in a larger class so that they still fit on the projector."""
    return tag(
        "ul", "class-roster", *chips, size=min(1.25, max(0.62, (22 / max(class_size, 1)) ** 0.33))
    )


def invitation(page_url: str, code: str) -> Markup:
    """The QR code, with the address and the code for those who would rather type."""
    image = qr_code(join_link(page_url, code))
    address = tag("b", "", page_url.removeprefix("https://"))
    words = tag("p", "", "or go to ", address, " and enter")
    return tag("div", "class-invitation", image, words, large_code(code))


def qr_code(link: str) -> Markup:
    image = segno.make_qr(link, error="m").svg_data_uri(scale=8, light="white")
    return Markup('<img alt="QR code to join" src="{}">').format(image)


def large_code(code: str) -> Markup:
    half = len(code) // 2
    return tag("div", "class-code", tag("span", "", code[:half]), tag("span", "", code[half:]))
