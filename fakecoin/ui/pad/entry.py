"""The pad without feedback, for a class's flips and for recording tosses."""

import json
import re
from collections.abc import Callable, Mapping

from fakecoin.errors import InputError
from fakecoin.ui import store
from fakecoin.ui.pad.mount import WEB, Message, pad_view, wire

MAX_ENTRY_KEYS = 200_000

_view = pad_view("entry_pad", html=WEB / "entry.html", css=[], js=[WEB / "entry.js"])


def entry_name(key: str) -> str:
    """The name in the store of the entry that the pad with this key collects."""
    return f"entry.{key}"


def stored_entry(key: str, default: str = "") -> str:
    return stored_entry_and_edits(key, default)[0]


def stored_entry_and_edits(key: str, default: str = "") -> tuple[str, int]:
    """Every key and every undo is an edit, so of two copies the one with more is the later."""
    text = store.read(entry_name(key))
    try:
        return _checked(json.loads(text)) if text else (default, 0)
    except (ValueError, AttributeError) as error:
        raise InputError("The flips kept in this browser are damaged.") from error


def keys_since(earlier: str, entry: str) -> str:
    """The end of an entry that an earlier copy of it lacks, or has otherwise.

    >>> keys_since("HTT", "HTHH")
    'HH'
    """
    pairs = enumerate(zip(earlier, entry, strict=False))
    return entry[next((at for at, (old, new) in pairs if old != new), len(earlier)) :]


def entry_pad(
    key: str,
    *,
    known: str = "",
    known_edits: int = 0,
    save: Callable[[str, int], None] | None = None,
    below: Callable[[str], object] | None = None,
    length: int | None = None,
    trial_length: int = 100,
    first_trial: int = 1,
    keys: Mapping[str, str] | None = None,
    start: str = "",
    dealt: str = "",
    send_every: float = 0.3,
) -> None:
    """Collect an entry of H, T and X (a failed toss) in the store, key by key.

    Args:
        known: The entry as Python has it. The pad starts from this only if the store has none, or
            one with fewer edits than ``known_edits``.
        save: Gets the whole entry, and its number of edits, after it changes. The pad counts it as
            saved once this returns; after an InputError it shows the message and tries again.
        below: Draws under the pad, given the entry last saved. Reruns without the page. It lags
            behind the keys, so anything that acts on the entry reads ``stored_entry``.
        length: Where the entry ends. Without it, trials of ``trial_length`` follow each other.
        keys: The player's own key for "H", "T" and, to allow failed tosses, "X".
        start: "H" or "T", to show the side on which each toss should start.
        dealt: An on-screen coin: one button reveals these flips in turn.
        send_every: Seconds between batches. The last flip is sent at once.
    """
    saved = known

    def answer(request: Message) -> Message:
        nonlocal saved
        entry, edits = _checked(request)
        if save:
            save(entry, edits)
        saved = entry
        return {"saved": len(entry)}

    def draw_below(request: Message) -> None:
        if below:
            below(_checked(request)[0] if request and not save else saved)

    settings = {
        "key": key,
        "name": entry_name(key),
        "known": known,
        "knownEdits": known_edits,
        "savesToServer": save is not None,
        "length": length,
        "trialLength": trial_length,
        "firstTrial": first_trial,
        "keys": keys and dict(keys),
        "start": start,
        "dealt": dealt,
        "sendEvery": 1000 * send_every,
        "maxKeys": MAX_ENTRY_KEYS,
    }
    _view(key=f"view-{key}", data=[settings])
    wire(key, answer, draw_below)


def _checked(message: Message) -> tuple[str, int]:
    entry, edits = message.get("flips"), message.get("edits", 0)
    if not isinstance(entry, str) or not re.fullmatch(f"[HTX]{{0,{MAX_ENTRY_KEYS}}}", entry):
        raise InputError(f"An entry is up to {MAX_ENTRY_KEYS:,} heads, tails or failed tosses.")
    if not isinstance(edits, int) or not 0 <= edits < 2**31:
        raise InputError("An entry's count of edits is damaged.")
    return entry, edits
