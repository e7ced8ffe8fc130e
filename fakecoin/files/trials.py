"""Tables of tosses as trials, whether a row holds a whole trial or one toss."""

import re
from datetime import datetime
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from fakecoin.files.dates import read_dates
from fakecoin.files.fields import Fields
from fakecoin.files.options import ReadOptions, Role, StartRule
from fakecoin.files.outcomes import BLANK, Cells, Outcomes, read_outcomes
from fakecoin.files.sheet import MAX_TRIALS, most, require_at_most
from fakecoin.files.starts import Tosses, find_starts
from fakecoin.flips import Flips, Ints
from fakecoin.study.data import UNKNOWN, Trial, same_side_of

MAX_TOSSES = 20_000_000

_TRIAL_KEYS = Role.TOSSER, Role.TRIAL, Role.START


def read_trials(
    fields: Fields, options: ReadOptions, tosser: str, unseen: str = ""
) -> tuple[Trial, ...]:
    """``tosser`` is the name for rows that give none."""
    outcomes = read_outcomes(fields, options, unseen)
    sizes = np.maximum(outcomes.landings.sizes, outcomes.verdicts.sizes)
    filled = np.flatnonzero(sizes)
    if not len(filled):
        return ()
    require_at_most(int(sizes.sum()), MAX_TOSSES, "tosses")
    rows = filled.tolist()
    is_single = sizes[filled] == 1
    by_toss = bool(is_single.mean() > 0.8) and not fields.is_export
    if not by_toss and not any(role in fields for role in _TRIAL_KEYS):
        is_single[:] = False  # Nothing says that such rows belong together.
    if by_toss and not is_single.all():
        lines = [fields.lines[row] for row in filled[~is_single]]
        fields.log.remark("Cells with more than one toss were each read as a trial", lines)
    account = fields.log.account
    account.layout = account.layout or f"one row a {'toss' if by_toss else 'trial'}"

    tossers, coins, datasets = (
        fields.names(r, rows) for r in (Role.TOSSER, Role.COIN, Role.DATASET)
    )
    numbers = _trial_numbers(fields, rows, tossers if by_toss else None)
    leaders = _first_rows(is_single, tossers, coins, datasets, numbers)
    firsts, trial_of_row = np.unique(leaders, return_inverse=True)
    require_at_most(len(firsts), MAX_TRIALS, "trials")

    order = np.argsort(trial_of_row, kind="stable")
    tosses, verdicts = _laid_out(fields, outcomes, sizes, filled[order], trial_of_row[order])
    starts, landings, same_side = _completed(
        find_starts(tosses, options.start, fields), tosses.landings, verdicts
    )
    if (verdicts != UNKNOWN).any() and (tosses.given < 0).all():
        account.starts = "not needed: the file says whether each toss landed as it started"

    edges = np.append(np.flatnonzero(tosses.is_first), len(landings))
    skip = options.start == StartRule.INCLUDED
    spans = map(slice, (edges[:-1] + skip).tolist(), edges[1:].tolist())
    dates = _dates(fields, filled[firsts].tolist())
    return tuple(
        Trial(
            tossers[first] or tosser,
            coins[first],
            numbers[first],
            starts[span],
            landings[span],
            same_side[span],
            dataset=datasets[first] or fields.log.sheet,
            date=date,
            file=account.file,
            line=fields.lines[rows[first]],
        )
        for first, span, date in zip(firsts.tolist(), spans, dates, strict=True)
        if span.start < span.stop
    )


def _trial_numbers(fields: Fields, rows: list[int], tossers: list[str] | None) -> list[str]:
    """``tossers`` is given when each row is one toss, so that the numbers may count tosses."""
    if tossers is None or Role.TRIAL not in fields:
        numbers = fields.cells_on(Role.TRIAL, rows)
    else:
        head = slice(0, 10_000)
        written = fields.cells_on(Role.TRIAL, rows[head])
        own = [
            number
            for number, name in zip(written, tossers[head], strict=True)
            if name == tossers[0]
        ]
        if len(own) == 1 or most(a != b and a and b for a, b in pairwise(own)):
            return [""] * len(rows)
        numbers = fields.names(Role.TRIAL, rows)
    whole = {text: text[:-2] for text in set(numbers) if re.fullmatch(r"\d+\.0", text)}
    return [whole.get(text, text) for text in numbers] if whole else numbers


def _first_rows(is_single: NDArray[np.bool_], *keys: list[str]) -> Ints:
    """For each row, the first row of its trial: rows of one toss with the same keys are one."""
    first_rows = np.arange(len(is_single))
    seen: dict[tuple[str, ...], int] = {}
    single_keys = compress(zip(*keys, strict=True), is_single.tolist())
    first_rows[is_single] = list(map(seen.setdefault, single_keys, first_rows[is_single].tolist()))
    return first_rows


def _laid_out(
    fields: Fields, outcomes: Outcomes, sizes: Ints, rows: Ints, trials: Ints
) -> tuple[Tosses, Flips]:
    """The tosses of the given rows end to end, and the file's own same-side verdicts on them."""
    row_starts = outcomes.starts.copy()
    # The start of a trial may stand beside a failed toss, or on the line above its tosses.
    names, numbers = fields[Role.TOSSER], fields[Role.TRIAL]
    for row in np.flatnonzero((sizes[:-1] == 0) & (row_starts[1:] == BLANK)).tolist():
        goes_on = all(cells[row + 1] in ("", cells[row]) for cells in (names, numbers))
        if row_starts[row] >= 0 and (goes_on or sizes[row + 1] <= 1):
            row_starts[row + 1] = row_starts[row]
    counts = sizes[rows]
    given = np.full(counts.sum(), BLANK, dtype=np.int8)
    given[np.cumsum(counts) - counts] = row_starts[rows]

    def joined(cells: Cells) -> Flips:
        sides = np.full(len(given), UNKNOWN, dtype=np.int8)
        is_whole = cells.sizes[rows] == counts
        sides[np.repeat(is_whole, counts)] = cells.sides(rows[is_whole])
        return sides

    trial, lines = (
        np.repeat(values.astype(np.int32), counts)
        for values in (trials, np.array(fields.lines)[rows])
    )
    return Tosses(joined(outcomes.landings), given, trial, lines), joined(outcomes.verdicts)


def _completed(starts: Flips, landings: Flips, verdicts: Flips) -> tuple[Flips, Flips, Flips]:
    """Any two of a toss's start, landing and same-side verdict give the third."""
    # With 1 for heads and for "same", each is 1 exactly when the other two are equal.
    landings = np.where(landings == UNKNOWN, same_side_of(starts, verdicts), landings)
    starts = np.where(starts == UNKNOWN, same_side_of(landings, verdicts), starts)
    same_side = same_side_of(starts, landings)
    return starts, landings, np.where(same_side == UNKNOWN, verdicts, same_side)


def _dates(fields: Fields, rows: list[int]) -> list[datetime | None]:
    cells = fields[Role.DATE]
    dates = read_dates([cells[row] for row in rows])
    if dates is None:
        fields.log.remark(
            "The dates are mixed, or could be day or month first, so trials stay in file order"
        )
    return dates or [None] * len(rows)
