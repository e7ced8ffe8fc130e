"""Step 2, infer: where the tables of a grid are. A row is a header, data, a caption or a note."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from fakecoin.errors import InputError
from fakecoin.files import words
from fakecoin.files.account import Log, quoted
from fakecoin.files.cells import Cells, Kinds, Mask
from fakecoin.files.layout import COUNT_ROLES, DOWN_THE_SIDE, NONE, Role
from fakecoin.files.load import Grid
from fakecoin.files.words import LONG_RUN, Kind, kind_of, roles_named

TITLE = "title"
"""The heading of a column made of the lone words that stand above blocks of rows."""

_NEAR = 20
"""Rows from the top or the foot in which headings and sums are looked for."""
_MOST_NOTES = 10_000
_VALUE = Kind.NUMERIC | Kind.DATE | Kind.RUN
_Captions = dict[str, dict[int, str]]
"""Under each heading, the text by line."""


@dataclass(frozen=True)
class Table:
    """Rows of data under their headings. What captions say is in columns added on the right."""

    body: Cells
    headings: list[str]
    header: str
    """As ``ReadOptions`` has it."""
    above: list[str] = field(default_factory=list)
    """The row above the headings."""
    notes: str = ""

    def titles(self, columns: Sequence[int]) -> list[str]:
        """What tells blocks side by side apart: a title above each, or their own headings."""
        above = [text.split(":")[-1].strip() for text in self.above]
        over = [next(filter(None, above[column::-1]), "") for column in columns]
        if all(over) and len(set(over)) == len(columns):
            return over
        headings = [self.headings[column] for column in columns]
        parts = [re.split(r"[\s_.]+", heading) for heading in headings]
        shared = set(parts[0]).intersection(*parts)
        if len(set(headings)) > 1 and words.role_of_titles(headings):
            return headings
        return [" ".join(word for word in own if word not in shared) for own in parts]


def find_tables(grid: Grid, header: str, log: Log) -> list[Table]:
    cells = Cells.cleaned(grid, log)
    for index in range(min(len(cells), _NEAR)):
        if Role.FORMAT_VERSION in map(str.lower, headings := cells.row(index)):
            # One of our own files: every row is data, and every cell is as it was written.
            body = cells.rows(~cells.same_as(index) & (cells.lines > cells.lines[index]))
            body = replace(body, texts=grid.texts)
            headings = _padded(headings, len(body.codes))
            return [Table(body, headings, str(cells.lines[index]))] if len(body) else []
    if not len(cells):
        return []
    if header == DOWN_THE_SIDE or (not header and _has_headings_at_the_side(cells)):
        found = (_table(block, str(block.lines[0]), {}) for block in _turned(cells))
        return [replace(table, header=DOWN_THE_SIDE) for table in found if table]
    captions: _Captions = {}
    parts = pairwise([0, len(cells)] if header else _edges(cells))
    found = (_table(cells.rows(np.arange(*part)), header, captions) for part in parts)
    return [table for table in found if table]


def _padded(texts: list[str], width: int) -> list[str]:
    return (texts + [""] * width)[:width]


def _holds(wanted: Kind) -> Callable[[Kinds], bool]:
    return lambda kinds: any(kind & wanted for kind in kinds)


def _has_headings_at_the_side(cells: Cells) -> bool:
    labels = set()
    for index in range(min(len(cells) - 1, _NEAR)):
        label, *rest = cells.row(index)[cells.first_column :][:100] or [""]
        rest, roles = list(filter(None, rest)), roles_named(label if label or index else "name")
        if len(rest) < 2 or not roles or words.TOTAL.fullmatch(label):
            continue
        if any(roles_named(cell) and kind_of(cell) & Kind.WORDS for cell in rest):
            return False  # It is a header itself.
        sides = [cell for cell in rest if not words.TOTAL.fullmatch(cell)]
        if roles[0] is Role.START and all(kind_of(cell) & Kind.SIDES for cell in sides):
            return Kind.NUMBER not in map(kind_of, cells.row(index + 1)[cells.first_column + 1 :])
        if not kind_of(label) & Kind.TOSSES or all(kind_of(cell) & Kind.NUMERIC for cell in rest):
            labels.add(roles[0])
    return len(labels) > 1 and not labels <= set(COUNT_ROLES)


def _turned(cells: Cells) -> Iterator[Cells]:
    """Each block, from one row with the first heading to the next, with its columns as rows."""
    first, log = cells.first_column, replace(cells.log, unit="column")
    opening = cells.codes[first, cells.codes[first + 1 :].any(axis=0).argmax()]
    edges = np.flatnonzero(cells.codes[first] == opening)[1:].tolist() if opening else []
    for top, bottom in pairwise([0, *edges, len(cells)]):
        codes = np.ascontiguousarray(cells.codes[first:, top:bottom].T)
        yield replace(cells, codes=codes, lines=np.arange(codes.shape[1]) + first + 1, log=log)


def _plain_headers(cells: Cells) -> list[int]:
    """The rows that name several roles. A word for a side is a heading only above a number."""
    in_words = cells.where(_holds(Kind.WORDS)) & ~cells.where(_holds(_VALUE))
    headers = []
    for index in np.flatnonzero(in_words[:-1] & cells.changes[1:])[:_MOST_NOTES].tolist():
        row, below = cells.row(index)[:100], _padded(cells.row(index + 1), 100)
        named = [cell for cell in row if kind_of(cell) & Kind.WORDS and roles_named(cell)]
        counted = [a for a, b in zip(row, below, strict=False) if kind_of(b) & Kind.NUMERIC]
        if named and len({tuple(roles_named(cell)) for cell in named + counted} - {()}) > 1:
            headers.append(index)
    return headers


def _edges(cells: Cells) -> list[int]:
    """Where each table begins, and where the last ends. A new one has other headings."""
    has_values = cells.where(_holds(Kind.TOSSES | _VALUE))
    has_values[headers := _plain_headers(cells)] = False
    valued, edges, current = np.flatnonzero(has_values), [0], ""
    for index in headers:
        headings, before = str(cells.row(index)).lower(), np.searchsorted(valued, index)
        if headings != current and before and valued[before - 1] >= edges[-1]:
            edges.append(int(valued[before - 1]) + 1)
        current = headings
    return [*edges, len(cells)]


def _table(cells: Cells, header: str, captions: _Captions) -> Table | None:
    """``captions`` are those of the sheet so far, and are added to."""
    may_be_data = cells.lines > (int(header) if header.isdecimal() else 0)
    if header.isdecimal() and (may_be_data.all() or not may_be_data.any()):
        raise InputError(f"It has no header with rows below it on line {header}.")
    may_be_data[_plain_headers(cells) if header != NONE else []] = False
    is_data = _data_rows(cells, may_be_data)
    if not header:
        is_data[: _rows_unlike_the_rest(cells, np.flatnonzero(is_data)[:400].tolist())] = False
    top = None if header or not is_data.any() else _header_row(cells, is_data)
    top = int(np.searchsorted(cells.lines, int(header), "right")) - 1 if header.isdecimal() else top
    is_header = np.zeros_like(is_data) if top is None else cells.same_as(top)
    if is_header.sum() > 1:
        cells.log.remark("Repeated headers were skipped", cells.lines[is_header][1:])
    is_data &= ~is_header
    is_caption = _read_captions(cells, is_data, ~is_data & ~is_header, captions)
    is_data &= ~is_caption
    cells, is_note = _with_tosses_from_below(cells, is_data, ~(is_data | is_header | is_caption))
    notes = cells.rows(is_note)
    notes.skip("Notes were skipped")
    if not is_data.any():
        return None

    body, headings = cells.rows(is_data), [] if top is None else cells.row(top)
    headings = ["", *headings] if _has_row_names(body, headings) else headings
    body = _with_rows_aligned(_with_commas_rejoined(body, headings), headings)
    headings = _padded(headings, len(body.codes))
    for heading, said in captions.items():
        texts = ["", *said.values()]
        latest = np.searchsorted(list(said), body.lines)
        if heading == Role.START:  # It is only the first toss that starts so.
            latest[1:][latest[1:] == latest[:-1]] = 0
        body, headings = body.with_column(texts, latest), [*headings, heading]
    legend = "\n".join(" ".join(notes.row(index)[:20]) for index in range(min(len(notes), _NEAR)))
    rows_above = (cells.row(index) for index in reversed(range(top or 0)))
    above = next((row for row in rows_above if sum(map(bool, row)) > 1), [])
    line = NONE if top is None else str(cells.lines[top])
    return Table(body, headings, line, above, legend)


def _fit(kinds: Kinds, usual: Cells) -> tuple[int, int]:
    """How many cells of a row are of their column's kind, and how many are not."""
    agree = disagree = 0
    for kind, family, is_dense in zip(kinds, usual.families, usual.is_dense, strict=False):
        if kind is not Kind.EMPTY and family and family is not Kind.WORDS:
            # An x for a failed toss may stand among ones and zeros.
            fits = bool(kind & (family | Kind.SIDE if family is Kind.NUMERIC else family))
            agree, disagree = agree + fits, disagree + (is_dense and not fits)
    return agree, disagree


def _data_rows(cells: Cells, candidates: Mask) -> Mask:
    """The rows that are like most others, or that hold a run of tosses."""
    has_run = cells.where(_holds(Kind.RUN)) & candidates
    holds_runs = LONG_RUN * has_run.sum() > cells.where(_holds(Kind.SIDES)).sum()
    is_prose = candidates & cells.where(lambda kinds: list(kinds) == [Kind.TEXT])
    is_prose &= 2 * is_prose.sum() <= candidates.sum()
    usual = cells.rows(has_run if holds_runs else candidates & ~is_prose)
    dense = [kind for kind, is_so in zip(usual.families, usual.is_dense, strict=True) if is_so]
    telling = len(dense) - dense.count(Kind.WORDS)

    def is_data(kinds: Kinds) -> bool:
        agree, disagree = _fit(kinds, usual)
        if holds_runs:
            tosses = [kind for kind in kinds[usual.run_column :] if kind & Kind.TOSSES]
            is_short = agree > 1 or (telling == 1 and Kind.SIDE_WORD not in kinds)
            return len(tosses) >= LONG_RUN or (bool(tosses) and is_short and agree > disagree)
        # Many columns of words are tosses in words that we do not know yet.
        needed = 1 if dense.count(Kind.WORDS) > 2 * LONG_RUN else min(max(disagree, 1), 5)
        return not telling or agree >= needed

    found = has_run | (candidates & cells.where(is_data))
    lists_tosses = words.most(cells.rows(found).where(_holds(Kind.SIDES | Kind.BIT))[:200])
    for index in reversed(np.flatnonzero(found & ~has_run)[-_NEAR:].tolist()):
        at = int((cells.codes[:, index] != 0).argmax())
        label, count = _padded(cells.row(index)[at:], 2)
        is_counted = (
            kind_of(label) & Kind.SIDES
            and count.isdecimal()
            and not any(usual.is_dense[at + 1 : at + 2])
        )
        if not (
            is_counted
            or words.AVERAGE.fullmatch(label)
            or (lists_tosses and words.TOTAL.fullmatch(label))
        ):
            break
        found[index] = False  # A sum at the foot. Under counts, totals are for the check.
    return found


def _rows_unlike_the_rest(cells: Cells, rows: list[int]) -> int:
    """How far down rows go that pass for data, but head it: 1,2,3 or words that never recur."""
    if len(rows) < 2 or Kind.RUN in map(kind_of, cells.row(rows[0])[:100]):
        return 0
    rest, first = cells.rows(np.array(rows[1:])), cells.first_column
    has_numbers = rest.where(lambda kinds: Kind.NUMBER in kinds[first + 1 :]).any()
    for index in rows[:3]:
        if _longest_count(cells.row(index)[:100]) >= (5 if has_numbers else 3):
            return index + 1
    corner, *numbers = cells.texts_of(cells.codes[first, rows[:4]])
    if not corner and numbers[0] in ("0", "1") and _longest_count(numbers) == len(numbers):
        return rows[0] + 1 if numbers[0] == "0" or not rows[0] else 0  # As pandas and R write.
    end = 0
    for index in rows[:_NEAR] if len(rows) > 5 else ():
        row = [(rest.values(at), cell) for at, cell in enumerate(cells.row(index)[:100]) if cell]
        recurs = [
            seen[cell] > (end > 0)
            or all(words.side_named(t) is not None for t in (cell, max(seen, key=seen.__getitem__)))
            for seen, cell in row
            if 0 < len(seen) < seen.total() / 2
        ]
        if not recurs or any(recurs) or any(kind_of(cell) & _VALUE for _, cell in row):
            break
        end = index + 1
    return end


def _longest_count(texts: Sequence[str]) -> int:
    """The most cells that count up by one from each to the next."""
    numbers = [(at, int(t)) for at, t in enumerate(texts) if t.isdecimal() and len(t) < 10]
    return max(Counter(number - at for at, number in numbers).values(), default=0)


def _header_row(cells: Cells, is_data: Mask) -> int | None:
    """Of the rows above the data, the one that names the most roles."""
    body, top, scores = cells.rows(is_data), int(is_data.argmax()), {}
    dense = sum(body.is_dense)
    for index in range(max(top - _MOST_NOTES, 0), top):
        row = cells.row(index)[:100]
        filled = [cell for cell in row if cell]
        named = sum(bool(words.roles_hinted(cell)) for cell in filled)
        is_title = len(row) <= body.first_column + 1 and (dense > 1 or not named)
        is_caption = _said_in(cells, index) and (dense == 1 or ":" in "".join(row[:2]))
        if not is_title and not is_caption and (named > 1 or 2 * len(filled) >= dense):
            scores[index] = named, len(filled), index
    return max(scores, key=scores.__getitem__, default=None)


def _has_row_names(body: Cells, headings: list[str]) -> bool:
    """R numbers the rows, and leaves that column out of the header."""
    unheaded = body.codes[len(headings) :][:2].all(axis=1).tolist()
    if not any(headings[:1]) or unheaded not in ([True], [True, False]):
        return False
    numbers = body.texts_of(body.codes[0, :_NEAR])
    names_it = {Role.TOSSER, Role.TRIAL, Role.TOSS_NUMBER}.intersection(roles_named(headings[0]))
    are_numbers = all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers)
    return are_numbers and (not names_it or body.families[1] is Kind.WORDS)


def _said_in(cells: Cells, index: int) -> dict[str, str]:
    """What a row says as a caption. Heads or Tails alone, above letters, is a start."""
    filled = [cell for cell in cells.row(index)[:20] if cell]
    if list(map(kind_of, filled)) == [Kind.SIDE_WORD] and index + 1 < len(cells):
        below = map(kind_of, cells.row(index + 1)[:100])
        is_start = any(kind in (Kind.SIDE, Kind.SHORT_RUN, Kind.RUN) for kind in below)
        return {Role.START: filled[0]} if is_start else {}
    return words.caption_in(filled)


def _read_captions(cells: Cells, is_data: Mask, is_note: Mask, captions: _Captions) -> Mask:
    """Add what the captions say, and give their rows."""
    is_word = cells.where(lambda kinds: list(kinds) == [Kind.SIDE_WORD])
    may_be_start = is_word & (5 * is_word.sum() <= len(cells)) & (sum(cells.is_dense) == 1)
    data, titles = np.flatnonzero(is_data), {}
    found: dict[int, dict[str, str]] = {}
    for index in np.flatnonzero(is_note | may_be_start)[:_MOST_NOTES].tolist():
        if said := _said_in(cells, index):
            found[index] = said
        elif len(filled := list(filter(None, cells.row(index)))) == 1 and is_note[index]:
            titles[int(np.searchsorted(data, index))] = index, filled[0].rstrip(":")
    titles.pop(len(data), None)
    if len(titles) > 1 and 0 in titles:
        found |= {index: {TITLE: text} for index, text in titles.values()}
    for index, said in sorted(found.items()):
        for heading, text in said.items():
            captions.setdefault(heading, {})[int(cells.lines[index])] = text
            cells.log.remark(f"A note gives the {heading}", [cells.lines[index]])
    return np.isin(np.arange(len(cells)), list(found))


def _with_tosses_from_below(cells: Cells, is_data: Mask, is_note: Mask) -> tuple[Cells, Mask]:
    """A run that stands alone belongs to the line above, if that is a row cut short."""
    is_alone = is_data & cells.where(lambda kinds: list(kinds) == [Kind.RUN])
    is_cut = is_note & cells.where(lambda kinds: len(kinds) > 1 and kinds[-1] in Kind.SIDES)
    is_cut &= np.append(is_alone[1:], False) & (cells.codes[-1] == 0) & (cells.run_column > 0)
    above = {int(cells.lines[at + 1]): cells.row(at) for at in np.flatnonzero(is_cut).tolist()}
    return cells.mended(np.roll(is_cut, 1), lambda row, at: [above[at] + row]), is_note & ~is_cut


def _with_commas_rejoined(body: Cells, headings: list[str]) -> Cells:
    """Join the name of a coin that an unquoted comma has split: 0,50 EUR or 50 cents, Euro."""
    roles = [roles_named(heading) for heading in headings[:100]]
    pairs = list(pairwise(map(kind_of, [] if headings else body.row(0)[:100])))
    coins = [at for at, named in enumerate(roles[:-1]) if Role.COIN in named]
    coins += [at for at, pair in enumerate(pairs) if pair == (Kind.BIT, Kind.COIN)]

    def rejoined(row: list[str], _line: int) -> list[list[str]]:
        at, (whole, rest) = coins[0], _padded(row[coins[0] :], 2)
        takes_no_words = roles and {Role.START, Role.SEQUENCE, *COUNT_ROLES} & {*roles[at + 1]}
        if (whole == "0" and rest[:2].isdecimal()) or (
            takes_no_words and kind_of(rest) & Kind.WORDS
        ):
            row = [*row[:at], f"{whole},{rest}", *row[at + 2 :]]
        return [row]

    is_long = np.asarray(body.codes[len(headings) :].any(axis=0))
    return body.mended(is_long, rejoined) if coins else body


def _with_rows_aligned(body: Cells, headings: list[str]) -> Cells:
    """Where each row holds one run of tosses, a row that is out of step can be told and mended."""
    main, runs = body.run_column, body.holding(Kind.RUN)[:100].sum(axis=1)
    for at, heading in enumerate(_padded(headings, len(runs))):
        is_meant = {Role.SEQUENCE, Role.LABEL} & {*words.roles_hinted(heading)}
        if at != main and runs[at] and (is_meant or 2 * runs[at] > len(body)):
            return body
    if LONG_RUN * runs[main] < len(body):
        return body
    usual = body.rows(body.holding(Kind.RUN)[main])
    columns = {at: usual.values(at) for at, is_dense in enumerate(usual.is_dense) if is_dense}
    columns |= {at: usual.values(at) for at, heading in enumerate(headings[: len(runs)]) if heading}
    del columns[main]

    def is_misfit(kinds: Kinds) -> bool:
        others = [*kinds[:main], *kinds[main + 1 :]]
        if Kind.RUN in kinds[main : main + 1]:  # A second run under a heading is in its place.
            beyond = kinds[max(main + 1, len(headings)) :]
            return Kind.RUN in beyond or (Kind.RUN not in others and _fit(kinds, usual)[1] > 0)
        is_in_cells = sum(kind in Kind.SIDES for kind in others) >= LONG_RUN
        return Kind.RUN in others or is_in_cells or _fit(kinds, usual)[1] > 0

    def aligned(row: list[str], line: int) -> Iterator[list[str]]:
        for cells in _trials_in(row):
            homes, placed = _homes(cells, usual, columns), defaultdict[int, list[str]](list)
            for at, cell in enumerate(cells):
                placed[homes.get(at, -1)] += [cell] if cell else []
            for text in placed[-1]:
                body.log.remark(f"The text {quoted(text)} was skipped", [line])
            yield [",".join(placed[at]) for at in range(max(homes.values(), default=0) + 1)]

    return body.mended(body.where(is_misfit), aligned)


def _trials_in(row: list[str]) -> Iterator[list[str]]:
    """A lost line break glues the first cell of one trial to the tosses of the one before."""
    start_then_run = rf"^([ht]|{words.SIDE_WORD})[.:] ?(?=[htx]{{{LONG_RUN}}})"
    cells = [part for cell in row for part in re.split(start_then_run, cell) if part or not cell]
    first = 0
    for run, following in pairwise(at for at, c in enumerate(cells) if kind_of(c) is Kind.RUN):
        parts = re.fullmatch("([htx]++|[HTX]++)(.+)", cells[run])
        if parts and following > run + 1:
            yield [*cells[first:run], parts[1]]
            first, cells[run] = run, parts[2]
    yield cells[first:]


def _homes(cells: list[str], usual: Cells, columns: dict[int, Counter[str]]) -> dict[int, int]:
    """The column of each cell: the nearest that has seen its text, or else holds its kind."""
    main, kinds = usual.run_column, {at: kind_of(cell) for at, cell in enumerate(cells) if cell}
    homes = {at: main for at, kind in kinds.items() if kind is Kind.RUN}
    homes = homes or {at: main for at, kind in kinds.items() if kind & Kind.TOSSES and at >= main}
    likenesses = sorted(
        (cells[at] not in seen, abs(at - column), at, column)
        for at in kinds.keys() - homes.keys()
        for column, seen in columns.items()
        if kinds[at] & usual.families[column]
    )
    for *_, at, column in likenesses:
        if at not in homes and column not in homes.values():
            homes[at] = column
    for at in sorted(kinds.keys() - homes.keys()):
        if kinds[at] & Kind.TOSSES and main in (homes.get(at - 1), homes.get(at + 1)):
            homes[at] = main
        elif at in columns and at not in homes.values():
            homes[at] = at
        elif Kind.COIN in (kinds.get(at + 1), kinds.get(at - 1)):
            near = at + 1 if kinds.get(at + 1) is Kind.COIN else at - 1
            homes |= {at: homes[near]} if near in homes else {}
    return homes
