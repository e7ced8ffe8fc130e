"""Step 2, infer: what each column of a table holds. With two plausible readings, it asks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations, takewhile

from fakecoin.errors import InputError
from fakecoin.files import words
from fakecoin.files.account import QuestionError, ShownColumn, quoted
from fakecoin.files.columns import Clue, Column, are_unique, clue_in, symbols_among
from fakecoin.files.layout import (
    COUNT_ROLES,
    DOWN_THE_SIDE,
    KEY_ROLES,
    NONE,
    TICK_ROLES,
    VALID_ROLES,
    Direction,
    ReadOptions,
    Role,
    Shape,
    splits_among,
)
from fakecoin.files.tables import TITLE, Table
from fakecoin.files.words import Kind, most

_ABOUT = [Role.LABEL, Role.DATE, Role.START, Role.TOSSER, Role.COIN, Role.DATASET, *VALID_ROLES]
_NEVER_TOSSES = {*_ABOUT, Role.TRIAL, *KEY_ROLES} - {Role.COIN}
_OWNERS = Role.TOSSER, Role.COIN, Role.LABEL
_NUMBERS = Role.TOSS_NUMBER, Role.TRIAL
_COUNTED = [(Role.HEADS, Role.TAILS), (Role.HEADS, Role.TOSSES), (Role.SAME_SIDE, Role.TOSSES)]


class Roles:
    """The columns of one table in their roles, as far as they are known yet."""

    def __init__(self, table: Table, options: ReadOptions, *, for_study: bool) -> None:
        self.table, self.options, self.for_study = table, options, for_study
        self.trials_in, self.shape = options.trials_in, options.shape
        self.columns = [Column(table, *pair) for pair in enumerate(table.headings)]
        self.of: dict[Role, list[Column]] = {}

    def infer(self) -> bool:
        """Fill in what the user has not said. False if the table holds no tosses."""
        self.of = {role: self._find(name) for role, name in self.options.columns.items()}
        if any(Role.FORMAT_VERSION in column.named for column in self.columns[:100]):
            self.of = {c.named[0]: [c] for c in reversed(self._free) if c.named} | self.of
            self.shape, self.trials_in = Shape.TRIALS, Direction.ROWS
            return bool(self.outcomes)
        self._by_headings(KEY_ROLES)
        try:
            self._find_outcomes()
        finally:
            self._by_headings(_ABOUT)
        if self.outcomes:
            self._find_companion()
            self._find_numbers()
            self._by_content()
            self._ask_about_the_rest()
        return bool(self.outcomes)

    @property
    def outcomes(self) -> list[Column]:
        return next(filter(None, map(self.of.get, [Role.SEQUENCE, *COUNT_ROLES])), [])

    def shown(self) -> Iterator[ShownColumn]:
        """The first rows of each column. The many columns of one sequence are shown as one."""
        role_of = {column: role for role, columns in self.of.items() for column in columns}
        joined = self.of.get(Role.SEQUENCE, []) if self.trials_in is Direction.ROWS else []
        rest = set(joined[1:])
        for column in self.columns[: 100 + len(joined)]:
            own = joined if column in joined[:1] else [column]
            if (column.values or column.heading) and (own is joined or column not in rest):
                rows = zip(*(one.head[:5] for one in own[:30]), strict=True)
                cells = [" ".join(row).strip()[:60] for row in rows]
                yield ShownColumn(
                    [c.index + 1 for c in own], column.heading, cells, role_of.get(column)
                )

    @property
    def _free(self) -> list[Column]:
        taken = {column for columns in self.of.values() for column in columns}
        return [c for c in self.columns if c not in taken and (c.heading or c.index < 100)]

    def _find(self, name: str) -> list[Column]:
        if re.fullmatch(r"\d{1,7}([-,]\d{1,7})*", name):
            spans = [list(map(int, part.split("-"))) for part in name.split(",")]
            if all(0 < span[0] <= span[-1] <= len(self.columns) for span in spans):
                return [c for span in spans for c in self.columns[span[0] - 1 : span[-1]]]
        headed = {column.heading.casefold(): column for column in reversed(self.columns)}
        for parts in [name.casefold()], name.casefold().split(","):
            if parts == [NONE] or set(parts) <= headed.keys():
                return [headed[part] for part in parts if part != NONE]
        known = ", ".join(map(str, self.columns[:12]))
        raise InputError(f"It has no column {quoted(name)}. Its columns are {known}.")

    def _by_headings(self, roles: Iterable[Role]) -> None:
        """Give each role to the best of the columns whose heading and content agree on it."""
        for role in roles:
            found = [c for c in self._free if role in c.hinted and c.can_be(role)]
            # A group tosses as one, but among people who make up flips it is a condition.
            found = [c for c in found if self.for_study or not words.GROUP.match(c.heading)]
            found = [column for column in found if role in column.named] or found
            if found and role not in self.of:
                self.of[role] = self._one_a_block(found)

    def _one_a_block(self, found: list[Column]) -> list[Column]:
        """Side by side, each block has the column that stands to its tosses as in the first."""
        parts = [c for c in found if words.NAME_PART.search(words.plain_words(c.heading))]
        if len(parts) == len({column.heading for column in parts}) == 2:
            return parts
        if (outcomes := self.outcomes) and self.trials_in is not Direction.ROWS:
            twins = [column for column in self.columns if column.hinted == outcomes[0].hinted]
            places = {column.index + found[0].index - twins[0].index for column in outcomes}
            own = [column for column in found if column.index in places]
            if len(own) == len(outcomes) and len(twins) == len(found):
                return own
        return found[:1]

    def _find_outcomes(self) -> None:
        is_open = not self.outcomes and Role.SEQUENCE not in self.of
        groups = self._groups() if is_open and (not self.shape or self.shape.lists_tosses) else []
        best = max(map(clue_in, groups), default=Clue.NONE)
        if not self.of.get(Role.SEQUENCE) and best < Clue.HEADING:
            self._find_ticks_or_counts()
        if not self.outcomes and best > Clue.NONE:
            self.of[Role.SEQUENCE] = self._chosen(groups, best)
        if not self.outcomes:
            if self.for_study and (question := self._which_counts()).answers:
                raise question
            return
        if len(self.outcomes) > 1 and not self.trials_in:
            if not (way := self._direction(self.outcomes)):
                raise _which([[column] for column in self.outcomes], [self.outcomes])
            self.trials_in = way
        if self.trials_in is Direction.ROWS:
            self.outcomes[:] = _in_number_order(self.outcomes)
        self._find_frequency()
        sizes = [len(words.symbols_in(text[:30])) for text in self.outcomes[0].values.elements()]
        is_joined = len(self.outcomes) > 1 and self.trials_in is Direction.ROWS
        is_single = sizes.count(1) >= 0.8 * len(sizes) and not is_joined
        self.shape = self.shape or (Shape.TOSSES if is_single else Shape.TRIALS)

    def _groups(self) -> list[list[Column]]:
        """The columns that may hold tosses: alone, as a series V1, V2, ..., or with no headings."""
        series = defaultdict(list)
        free = [c for c in self._free if c.kind is not Kind.EMPTY]
        for column in free:
            stem = words.stem_of_series(column.heading)
            is_numbered = re.search(r"\d", column.heading) and not column.kind & Kind.DATE
            is_about = _NEVER_TOSSES.intersection(column.named[:1]) and not is_numbered
            is_name = words.role_of_titles(column.values) in _OWNERS
            is_name &= column.kind is not Kind.RUN
            if not (is_about and column.can_be(column.named[0])) and not is_name:
                series[stem.lower() if is_numbered else column].append(column)
        groups = [own for own in series.values() if Role.START not in own[0].named]
        stretch = self._unheaded_stretch([column for column in free if not column.heading])
        if stretch and clue_in(stretch) > Clue.NONE:
            groups = [group for group in groups if group[0] not in stretch[:100]] + [stretch]
        return groups + [[c] for c in free if c.kind is Kind.RUN and Role.START in c.named]

    def _unheaded_stretch(self, unheaded: list[Column]) -> list[Column]:
        shared = Counter(text.lower() for column in unheaded for text in column.values)
        is_turned = self.table.header == DOWN_THE_SIDE  # Any word may stand beside a row of tosses.

        def goes_on(column: Column) -> bool:
            recurs = most(shared[text.lower()] > 2 for text in column.values.elements())
            is_beyond = column.index >= 100 and column.kind is not Kind.NUMBER
            is_bare = not column.heading or (is_turned and not column.hinted)
            return is_bare and bool(column.kind & Kind.TOSSES or recurs or is_beyond)

        if runs := [column for column in self._free if column.kind is Kind.RUN][:1]:
            rest = list(takewhile(goes_on, self.columns[runs[0].index + 1 :]))
            is_start = len(rest) == 1 and rest[0].is_dense and rest[0].kind & Kind.SIDES
            return runs + rest if rest and not is_start else []
        for column in filter(goes_on, unheaded):
            stretch = list(takewhile(goes_on, self.columns[column.index :]))
            lead = self.columns[column.index - 1]
            is_label = is_turned and not lead.hinted
            is_led = (is_label or Role.SEQUENCE in lead.hinted) and lead.can_be(Role.SEQUENCE)
            if is_led and column.is_dense:
                return [lead, *stretch] if column.index else stretch
            if len(stretch) > 2:
                return stretch
        return []

    def _chosen(self, groups: list[list[Column]], best: Clue) -> list[Column]:
        """The columns of tosses, among the groups with the best clue and their rivals."""
        found = _contenders(groups, best)
        columns = sorted((c for group in found for c in group), key=lambda column: column.index)
        first, others = columns[0], self._beside(columns)
        is_legend = len(first.head) < 4 and any(column.kind & Kind.WORDS for column in others)
        is_sure = best > Clue.SIDES or (best is Clue.SIDES and not is_legend)
        is_sure |= not others or (first.kind is Kind.BIT and len(first.heading) <= 2)
        if len(found) == 1 and is_sure:
            return columns
        if len(columns) == 2 and Role.START not in self.of and first.is_chained_to(columns[1]):
            self.of[Role.START] = [first]
            return columns[1:]
        symbols = {s for column in columns for s, _ in symbols_among([column]).most_common(2)}
        are_alike = len(columns) > 1 and (len(symbols) <= 3 or first.kind is Kind.RUN)
        way = self.trials_in or self._direction(columns)
        if (
            are_alike
            and way
            and (way is Direction.COLUMNS or best is Clue.HEADING or self.trials_in)
        ):
            return columns
        may_join = are_alike and (best > Clue.TWO_VALUES or len(others) < 2)
        question = _which(found, [columns] if may_join else [])
        question.is_weak = best < Clue.HEADING
        raise question

    def _beside(self, columns: list[Column]) -> list[Column]:
        """The other columns that say something about the rows, beyond numbering them."""
        own = set(columns)
        others = [column for column in self._free if column not in own and column.values]
        return [c for c in others if not c.is_counter or Role.TOSSER in c.named]

    def _direction(self, columns: list[Column]) -> Direction | None:
        """Whether the columns of a row make one trial, or each column holds its own."""
        headings, first = [column.heading for column in columns], columns[0]
        titled = words.role_of_titles(headings) if not headings[0].isdecimal() else None
        others = [column for column in self._beside(columns) if column.is_dense]
        starts = sum(Role.START in column.named for column in others)
        is_series = len({words.ORDINAL.sub("", heading) for heading in headings}) == 1
        if all(headings) and (
            len(set(headings)) == 1
            or starts == len(columns)
            or titled in (Role.TOSSER, Role.COIN)
            or (first.kind is Kind.RUN and any(map(words.is_fake, headings)))
            or (titled is Role.TRIAL and (first.kind is Kind.RUN or not others))
            or (len(columns) > 2 and not others and not is_series and first.kind & Kind.SIDES)
        ):
            return Direction.COLUMNS
        if first.kind is Kind.RUN:
            is_short = not most(len(text) >= 20 for text in columns[-1].head)
            runs_on = not any(headings[1:]) and (headings[0] or is_short)
            return Direction.ROWS if runs_on or words.PART.search(headings[-1]) else None
        if self.table.header == DOWN_THE_SIDE and "" in headings:
            return Direction.ROWS
        height = len(self.table.body)
        is_wide = height < 2 or len(columns) >= (
            max(height / 3, min(height, 20)) if all(headings) else 6
        )
        is_toss = Role.SEQUENCE in first.hinted or first.kind is Kind.SHORT_RUN
        is_row = (is_series or not any(headings[1:])) and (others or is_wide or is_toss)
        return Direction.ROWS if is_row else None

    def _find_ticks_or_counts(self) -> None:
        """Under a heading such as "Tails" is a mark for each toss, or a count."""
        found = defaultdict(list)
        for column in self._free:
            if role := next((role for role in column.hinted if role in COUNT_ROLES), None):
                found[role].append(column)
        said = {role: self.of[role] for role in COUNT_ROLES if self.of.get(role)}
        ticks = {
            role: [c for c in (said or found).get(role, []) if c.holds_marks] for role in TICK_ROLES
        }
        totals = [c for c in found[Role.TOSSES] if c.kind & Kind.NUMBER and not c.is_counter]
        # "Same side: yes, 52" says how often, where "Same side: 28 of 52" would count.
        is_frequency = totals and Role.FREQUENCY in totals[0].named
        has_totals = totals and not (is_frequency and sum(map(len, ticks.values())) == 1)
        has_counts = has_totals or all(
            any(c.holds_counts for c in found[side]) for side in (Role.HEADS, Role.TAILS)
        )
        if self.shape.lists_tosses if self.shape else any(ticks.values()) and not has_counts:
            self.of |= {role: columns for role, columns in ticks.items() if columns}
        elif not any(self._take_counts(found, shape) for shape in words.COUNTED_AS) and said:
            raise self._which_counts()
        for role in (role for role in COUNT_ROLES if role in self.of and role not in said):
            # Blocks side by side repeat a heading. Two words for one thing are rivals.
            if len({words.plain_words(c.heading) for c in self.of[role] if role in c.named}) > 1:
                raise _which([[column] for column in self.of[role]], role=role)
        self.trials_in = Direction.COLUMNS if self.outcomes else self.trials_in

    def _take_counts(self, found: dict[Role, list[Column]], shape: Shape) -> bool:
        """Take the columns that count in this way, if there are enough of them."""
        best = {role: _best_counts(columns, role, shape) for role, columns in found.items()}
        best = {role: own for role, own in (best | self.of).items() if own}
        counts = {
            role: best[role] for split in splits_among(best) for role in split if role in best
        }
        blocks = min(
            (len(own) for role, own in counts.items() if role is not Role.TOSSES), default=0
        )
        for role, own in counts.items():
            if len(own) not in (1, blocks):
                raise _which([[column] for column in own], role=role)
        self.of, self.shape = self.of | counts, self.shape or (shape if counts else None)
        return bool(counts)

    def _find_companion(self) -> None:
        """Beside the landings, a column may give each toss's start, or say if it was the same."""
        if self.shape is Shape.TRIALS and self.outcomes[0].kind is Kind.RUN:
            found = [c for c in self._free if Role.START in c.named and c.kind is Kind.RUN]
            self.of = ({Role.START: found[:1]} if found else {}) | self.of
        elif self.shape is Shape.TOSSES and self.for_study and Role.START not in self.of:
            found = [c for c in self._free if Role.SAME_SIDE in c.named and c.holds_marks]
            self.of = ({Role.SAME_SIDE: found[:1]} if found else {}) | self.of

    def _find_frequency(self) -> None:
        """Rows such as "Heads, 52" count a toss, where other rows list one."""
        sides = self.outcomes
        if len(sides) == 1 and not sides[0].kind & (Kind.RUN | Kind.SHORT_RUN) and not self.shape:
            numbers = [c for c in self._free if c.kind & Kind.NUMBER and not c.is_counter]
            numbers = [c for c in numbers if not _NEVER_TOSSES.intersection(c.named)]
            # What differs on every row, such as its number or time, says nothing about repeats.
            about = [c for c in self.columns[:100] if c not in numbers + sides]
            about = [column for column in about if not are_unique([column])]
            height, names = len(sides[0].head), set(zip(*(c.head for c in about), strict=True))
            # Each side has a row under the same names, or there are hardly any rows.
            is_paired = height <= 4 or 0 < len(names) <= 0.6 * height
            found = [c for c in numbers if Role.FREQUENCY in c.named and len(names) < height]
            found = found or (numbers if is_paired else [])
            if found and are_unique(about + sides) and Role.FREQUENCY not in self.of:
                if len(found) > 1:
                    raise _which([[column] for column in found], role=Role.FREQUENCY)
                self.of[Role.FREQUENCY] = found
        self.shape = Shape.COUNTS if self.of.get(Role.FREQUENCY) else self.shape

    def _which_counts(self) -> QuestionError:
        numbers = [c for c in self._free if most(map(str.isdecimal, c.values))]
        numbers = [c for c in numbers if not _NEVER_TOSSES.intersection(c.named)]
        numbers.sort(key=lambda column: (column.is_counter, not column.hinted))
        pair, answers = [*self.outcomes, *numbers][:2], {}
        for roles in _COUNTED if len(pair) == 2 else ():
            for columns in permutations(pair):
                given = dict(zip(roles, columns, strict=True))
                text = ", ".join(
                    f"{c} counts {role.replace('_', ' ')}" for role, c in given.items()
                )
                answers[text] = ReadOptions(columns={role: c.name for role, c in given.items()})
        return QuestionError(
            f"What do {' and '.join(map(str, pair))} count?", answers, is_weak=True
        )

    def _find_numbers(self) -> None:
        """A number names a trial, unless it changes with every toss."""
        if self.shape is not Shape.TOSSES:
            self._by_headings([Role.TRIAL] if self.shape is Shape.TRIALS else [])
            return
        keys = [c for role in _OWNERS for c in self.of.get(role, [])[:1]]
        turns = self._taking_turns(keys)
        keys += turns
        found: dict[Role, list[Column]] = {Role.TRIAL: turns, Role.TOSS_NUMBER: []}
        has_both = any(
            Role.TOSS_NUMBER in c.named and Role.TRIAL not in c.named and c.kind & Kind.NUMERIC
            for c in self._free
        )
        for column in (c for c in self._free if c not in keys):
            is_number = not column.heading and most(map(words.TOSS_NUMBER.fullmatch, column.values))
            if column.holds_streaks_of(self.outcomes[0]):
                continue
            if is_number or any(map(column.can_be, found.keys() & column.named)):
                rows = list(zip(column.head, *(key.head for key in keys), strict=True))
                own = [row[0] for row in rows if row[1:] == rows[0][1:] or not any(row[1:])]
                changes = most(a and b and a != b for a, b in pairwise(own)) or len(own) == 1
                recurs = not changes or 2 * len(set(own)) <= len(own)
                may_repeat = not (has_both and Role.TRIAL in column.named)
                if changes and (
                    len(set(own)) == len(own) or (may_repeat and (column.is_counter or keys))
                ):
                    found[Role.TOSS_NUMBER].append(column)
                elif Role.TRIAL in column.named or (column.kind is Kind.NUMBER and recurs):
                    found[Role.TRIAL].append(column)
                    keys = [*keys, column]
            elif words.CONDITION.fullmatch(column.heading) and column.is_grouped:
                found[Role.TRIAL].append(column)
        for role, columns in found.items():
            if columns and role not in self.of:
                is_key = role is Role.TRIAL and len(self.outcomes) == 1
                self.of[role] = columns if is_key else self._one_a_block(columns)

    def _taking_turns(self, keys: list[Column]) -> list[Column]:
        """A trial has each toss number once, so a column that makes them unique names the trial."""
        numbers = [c for c in self._free if c.kind & Kind.NUMERIC]
        number = next((c for role in _NUMBERS for c in numbers if role in c.named), None)
        if not number or are_unique([*keys, number]):
            return []
        is_sure = Role.TOSS_NUMBER in number.named  # Else another number may count the tosses.
        found = [c for c in self._free if is_sure or c not in numbers or c.names_trials]
        found = [c for c in found if len(c.values) < len(number.values) and not c.is_grouped]
        found = [c for c in found if are_unique([*keys, number, c])][:1]
        if found and not found[0].names_trials:
            self._ask_if(Role.TOSSER, found, "tell the people apart")
        return found

    def _by_content(self) -> None:
        """For columns with no heading, or one that their content contradicts."""
        sides = [c for c in self._free if c.kind & (Kind.SIDES | Kind.LETTER) and c.is_dense]
        for column in self._free:
            is_wrong = column.named and not any(map(column.can_be, column.named))
            is_bare = (is_wrong or not column.heading) and (column.is_dense or column.head[0])
            role = words.role_of_titles(column.values) if column.kind & Kind.WORDS else None
            if not is_bare and column.heading != TITLE:
                role = role if role in (Role.LABEL, Role.TOSSER) and not column.named else None
            elif column.kind & Kind.WORDS:
                role = role or (None if column.heading == TITLE and self.for_study else Role.TOSSER)
            elif sides == [column] and (column.kind & Kind.SIDES or column.can_be(Role.SEQUENCE)):
                is_sure = self.shape is not Shape.TOSSES or column.is_chained_to(self.outcomes[0])
                role = Role.START if is_sure else None
            elif self.shape is Shape.TRIALS and all(map(str.isdecimal, column.values)):
                role = Role.TRIAL if column.kind is Kind.NUMBER or column.is_counter else None
            else:
                role = Role.DATE if column.kind is Kind.DATE else None
            if role and role not in self.of:
                self.of[role] = [column]

    def _ask_about_the_rest(self) -> None:
        """A column that may be the start, or may tell tossers apart, is not left out unasked."""
        unknown = [c for c in self._free if c.values and not (c.heading and c.hinted)]
        if self.for_study and self.options.start in ("file", "chained", "same"):
            sides = [c for c in unknown if c.kind & Kind.SIDES and (c.is_dense or c.heading)]
            sides += [c for c in unknown if set(c.values) == {"0", "1"} and not c.heading]
            sides = [column for column in sides if not words.NOT_A_START.search(column.heading)]
            self._ask_if(Role.START, sides, "give the side on which tosses started")
        is_foreign = not any(column.hinted for column in self.columns[:100])
        is_unbroken = self.shape is Shape.TOSSES and Role.TRIAL not in self.of
        names = []
        for column in (
            c
            for c in unknown
            if c.values.keys() - self.outcomes[0].values.keys() and len(c.values) > 1
        ):
            is_vague = is_foreign or len(column.heading) <= 2 or column.heading == TITLE
            blocks = 1 + sum(a != b for a, b in pairwise(filter(None, column.head)))
            is_grouped = blocks == len(set(column.head) - {""}) <= len(column.head) / 3
            if (column.kind is Kind.TEXT and is_vague and self.for_study) or (
                is_grouped and is_unbroken
            ):
                names.append(column)
        if len(self.outcomes) == 1 or self.trials_in is Direction.ROWS:
            self._ask_if(Role.TOSSER, names, "tell the people apart")

    def _ask_if(self, role: Role, columns: list[Column], what: str) -> None:
        if columns and role not in self.of:
            names = {f"{column} is the {role}": column.name for column in columns[:3]} | {
                f"no {role} is given": NONE
            }
            answers = {text: ReadOptions(columns={role: name}) for text, name in names.items()}
            raise QuestionError(f"Does {' or '.join(map(str, columns[:3]))} {what}?", answers)


def _contenders(groups: list[list[Column]], best: Clue) -> list[list[Column]]:
    """A "result" in ones and zeros may as well be a win, if a choice or h and t stand beside it."""
    found = [group for group in groups if clue_in(group) == best]
    if best > Clue.HEADING or (best is Clue.HEADING and found[0][0].kind & Kind.TOSSES):
        return found
    weaker = (group for group in groups if Clue.NONE < clue_in(group) < best)
    found += [g for g in weaker if words.CHOICE.search(g[0].heading) or g[0].kind & Kind.SIDES]
    found = [g for g in found if len(g[0].values) > 1 or g[0].kind & Kind.SIDES] or found
    return sorted(found, key=lambda group: not words.CHOICE.search(group[0].heading))


def _in_number_order(columns: list[Column]) -> list[Column]:
    """Sorting headings by the alphabet puts flip10 before flip2."""
    headings = [column.heading for column in columns]
    if headings != sorted(set(headings)) or not all(re.search(r"\d", text) for text in headings):
        return columns
    return sorted(columns, key=lambda c: list(map(int, re.findall(r"\d{1,9}", c.heading))))


def _best_counts(columns: list[Column], role: Role, shape: Shape) -> list[Column]:
    """Those that count in this way. The number of tosses may always be a plain count."""
    ways = {c: words.counted_as(c.heading + " ".join(c.values)) for c in columns if c.can_be(role)}
    own = [column for column, way in ways.items() if way is shape]
    own = own or [c for c, way in ways.items() if role is Role.TOSSES and way is Shape.COUNTS]
    return [column for column in own if column.named] or own


def _which(
    groups: list[list[Column]], together: Iterable[list[Column]] = (), role: Role = Role.SEQUENCE
) -> QuestionError:
    """Which of the groups has the role; or, for columns that are alike, whether all do."""

    def choose(columns: list[Column], way: Direction | None = None) -> ReadOptions:
        first, last = columns[0].index + 1, columns[-1].index + 1
        names = ",".join(str(c.index + 1) for c in columns) if last > first else columns[0].name
        is_stretch = last - first + 1 == len(columns) > 2
        return ReadOptions(
            columns={role: f"{first}-{last}" if is_stretch else names}, trials_in=way
        )

    answers = {
        f"each {way[:-1]} is a trial": choose(own, way) for own in together for way in Direction
    }
    groups = groups[:6] if len(groups) <= 3 or not answers else []
    titles = [f"{g[0]} to {g[-1]}" if len(g) > 1 else str(g[0]) for g in groups]
    what = "the tosses" if role is Role.SEQUENCE else f"the count of {role.replace('_', ' ')}"
    question = (
        f"Which holds {what}: {', '.join(titles)}?"
        if groups
        else "Is each row or each column a trial?"
    )
    return QuestionError(question, answers | dict(zip(titles, map(choose, groups), strict=True)))
