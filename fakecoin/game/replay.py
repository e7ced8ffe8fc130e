"""Replay codes: a whole game in a link.

    2.<opponent>.<round length, run or open>.<origin>.<sketch>.<flips>.<packed flips>.<checksum>
    1.<opponent>.<round length or free>.<flips>.<packed flips>.<checksum>

A survival run is ``open`` until it has ended. The flips are packed eight to a byte in URL-safe
base64; the checksum is the CRC-32 of all before it.
"""

import base64
import math
import re
import zlib
from typing import cast

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import parse_flips, to_text
from fakecoin.game.round import SKETCH_PATTERN, Game, Origin

LINK_PARAMETER = "game"

_FLIPS = r"(?P<count>\d{1,6})\.(?P<packed>[\w-]*)"
_VERSIONS = (
    r"2\.(?P<opponent>[a-z0-9-]+)\.(?P<length>\d{1,4}|run|open)\.(?P<origin>[a-z]+)"
    rf"\.(?P<sketch>{SKETCH_PATTERN}|)\.{_FLIPS}",
    rf"1\.(?P<opponent>[a-z]+)\.(?P<length>\d{{1,4}}|free)\.{_FLIPS}",
)


def to_code(game: Game) -> str:
    """
    >>> from_code(to_code(Game("HTTH"))).flips
    'HTTH'
    """
    packed = base64.urlsafe_b64encode(np.packbits(parse_flips(game.flips)).tobytes()).decode()
    length = game.length or ("run" if game.finished else "open")
    body = f"2.{game.opponent}.{length}.{game.origin}.{game.sketch}.{len(game.flips)}.{packed}"
    body = body.rstrip("=")
    return f"{body}.{_checksum(body)}"


def from_code(code: str) -> Game:
    damaged = InputError("This replay link is damaged or cut short. Ask for the whole link again.")
    body, _, checksum = code.rpartition(".")
    match = next(filter(None, (re.fullmatch(one, body, re.ASCII) for one in _VERSIONS)), None)
    if not match or checksum != _checksum(body):
        raise damaged
    fields = {"origin": "replay", "sketch": ""} | match.groupdict()
    count, packed, length = int(fields["count"]), fields["packed"], fields["length"]
    byte_count = math.ceil(count / 8)
    if len(packed) != math.ceil(4 * byte_count / 3):
        raise damaged
    bits = np.unpackbits(np.frombuffer(base64.urlsafe_b64decode(packed + "=="), np.uint8))
    return Game(
        to_text(bits[:count].view(np.int8)),
        int(length) if length.isdigit() else None,
        fields["opponent"],
        cast(Origin, fields["origin"]),
        stopped=count > 0 and length in ("run", "free"),
        shared=True,
        sketch=fields["sketch"],
    )


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode()):08x}"
