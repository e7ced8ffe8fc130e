"""Tables of tosses as trials, whether a row holds a whole trial or one toss."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from fakecoin.errors import InputError
from fakecoin.files.dates import read_dates
from fakecoin.files.fields import Fields
from fakecoin.files.options import ReadOptions, Role, StartRule
from fakecoin.files.outcomes import BLANK, Outcomes, read_outcomes
from fakecoin.files.starts import Tosses, find_starts
from fakecoin.flips import Flips, Ints
from fakecoin.study.data import UNKNOWN, Trial, same_side_of

MAX_TRIALS = 200_000


def read_trials(
    fields: Fields, options: ReadOptions, tosser: str, unseen: str = ""
) -> tuple[Trial, ...]:
    """``tosser`` is the name for rows that give none."""
    outcomes = read_outcomes(fields, options, unseen)
    sizes = np.maximum(_lengths(outcomes.landings), _lengths(outcomes.verdicts))
    rows = np.flatnonzero(sizes).tolist()
    if not rows:
        return ()
    tossers, coins = fields.names(Role.TOSSER, rows), fields.names(Role.COIN, rows)
    datasets, numbers = fields.names(Role.DATASET, rows), _trial_numbers(fields, rows, sizes)
    leaders = _first_rows(sizes[rows], tossers, coins, datasets, numbers)
    firsts, trial_of_row = np.unique(leaders, return_inverse=True)
    if len(firsts) > MAX_TRIALS:
        raise InputError(f"It has more than {MAX_TRIALS:,} trials. Split it into parts.")
    account = fields.log.account
    account.layout = account.layout or f"one row a {'toss' if sizes.max() == 1 else 'trial'}"

    order = np.argsort(trial_of_row, kind="stable")
    tosses, verdicts = _laid_out(
        fields, outcomes, np.array(rows)[order], sizes, trial_of_row[order]
    )
    starts = find_starts(tosses, options.start, fields.log)
    starts, landings, same_side = _completed(starts, tosses.landings, verdicts)
    if (verdicts != UNKNOWN).any() and (tosses.given < 0).all():
        account.starts = "not needed: the file says whether each toss landed as it started"

    edges = np.append(np.flatnonzero(tosses.is_first), len(landings)).tolist()
    skip = int(options.start == StartRule.INCLUDED)
    dates = _dates(fields, [rows[first] for first in firsts])
    return tuple(
        Trial(
            tossers[first] or tosser,
            coins[first],
            numbers[first],
            starts[begin + skip : end],
            landings[begin + skip : end],
            same_side[begin + skip : end],
            dataset=datasets[first] or fields.log.sheet,
            date=date,
            file=account.file,
            line=fields.lines[rows[first]],
        )
        for first, begin, end, date in zip(firsts.tolist(), edges, edges[1:], dates, strict=False)
        if end > begin + skip
    )


def _lengths(cells: Sequence[bytes]) -> Ints:
    return np.fromiter(map(len, cells), np.int64, len(cells))


def _trial_numbers(fields: Fields, rows: list[int], sizes: Ints) -> list[str]:
    one_toss_a_row = sizes.max() == 1 and not fields.is_export
    if one_toss_a_row:
        numbers = fields.names(Role.TRIAL, rows)
        changes = sum(map(str.__ne__, numbers, numbers[1:]))
        tossers = len(set(fields[Role.TOSSER]))
        if 2 * changes * tossers > len(rows):  # They count tosses, not trials.
            return [""] * len(rows)
    else:
        cells = fields[Role.TRIAL]
        numbers = [cells[row] for row in rows]
    whole = {
        text: text[:-2] for text in set(numbers) if text.endswith(".0") and text[:-2].isdigit()
    }
    return [whole.get(text, text) for text in numbers] if whole else numbers


def _first_rows(sizes: Ints, *keys: list[str]) -> Ints:
    """For each row, the first row of its trial: rows of one toss with the same keys are one."""
    first_rows = np.arange(len(sizes))
    seen: dict[tuple[str, ...], int] = {}
    singles = np.flatnonzero(sizes == 1).tolist()
    single_keys = zip(*(map(key.__getitem__, singles) for key in keys), strict=True)
    first_rows[singles] = list(map(seen.setdefault, single_keys, singles))
    return first_rows


def _laid_out(
    fields: Fields, outcomes: Outcomes, rows: Ints, sizes: Ints, trials: Ints
) -> tuple[Tosses, Flips]:
    """The tosses of the given rows end to end, and the file's own same-side verdicts on them."""
    row_starts = outcomes.starts.copy()
    # The start of a trial may stand beside a failed toss, or on a row of its own.
    for row in np.flatnonzero((sizes[:-1] == 0) & (row_starts[:-1] >= 0)):
        if row_starts[row + 1] == BLANK:
            row_starts[row + 1] = row_starts[row]
    counts = sizes[rows]
    given = np.full(counts.sum(), BLANK, dtype=np.int8)
    given[np.cumsum(counts) - counts] = row_starts[rows]

    def joined(cells: list[bytes]) -> Flips:
        sides = np.full(len(given), UNKNOWN, dtype=np.int8)
        whole = _lengths(cells)[rows] == counts
        text = b"".join(map(cells.__getitem__, rows[whole].tolist()))
        sides[np.repeat(whole, counts)] = np.frombuffer(text, dtype=np.int8)
        return sides

    lines = np.repeat(np.array(fields.lines, dtype=np.int32)[rows], counts)
    tosses = Tosses(
        joined(outcomes.landings), given, np.repeat(trials.astype(np.int32), counts), lines
    )
    return tosses, joined(outcomes.verdicts)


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
