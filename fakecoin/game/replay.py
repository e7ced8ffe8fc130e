"""Replay codes: a whole game in a link.

Version 1 is ``1.<opponent>.<round length or free>.<flips>.<packed flips>.<checksum>``. The flips
are packed eight to a byte in URL-safe base64; the checksum is the CRC-32 of all before it.
"""

import base64
import re
import zlib

import numpy as np

from fakecoin.errors import InputError
from fakecoin.flips import parse_flips, to_text
from fakecoin.game.round import Game

LINK_PARAMETER = "game"

_CODE = re.compile(r"(1\.([a-z]+)\.(\d{1,4}|free)\.(\d{1,6})\.([\w-]*))\.([0-9a-f]{8})", re.ASCII)


def to_code(game: Game) -> str:
    """
    >>> from_code(to_code(Game("HTTH"))).flips
    'HTTH'
    """
    packed = base64.urlsafe_b64encode(np.packbits(parse_flips(game.flips)).tobytes())
    body = f"1.{game.opponent}.{game.length or 'free'}.{len(game.flips)}.{packed.decode()}"
    body = body.rstrip("=")
    return f"{body}.{_checksum(body)}"


def from_code(code: str) -> Game:
    damaged = InputError("This replay link is damaged or cut short. Ask for the whole link again.")
    match = _CODE.fullmatch(code)
    if not match:
        raise damaged
    body, opponent, length, count, packed, checksum = match.groups()
    byte_count = -(-int(count) // 8)
    if checksum != _checksum(body) or len(packed) != -(-4 * byte_count // 3):
        raise damaged
    bits = np.unpackbits(np.frombuffer(base64.urlsafe_b64decode(packed + "=="), np.uint8))
    flips = to_text(bits[: int(count)].view(np.int8))
    if length == "free":
        return Game(flips, None, opponent, "replay", stopped=bool(flips))
    return Game(flips, int(length), opponent, "replay")


def _checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode()):08x}"
