"""Judging, measuring and comparing sequences.

pandas, Plotly and the file reader are imported where they are used, since ``judge`` needs none.
"""

import os
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

from fakecoin import detect
from fakecoin.api import warn_of_skips
from fakecoin.detect import DEFAULT_METHOD, METHODS, Detector, get_detector, habits
from fakecoin.detect.evaluation import results
from fakecoin.detect.live import caught_at, faker_probability
from fakecoin.detect.registry import judge_sequences
from fakecoin.errors import InputError, require_among
from fakecoin.flips import Flips, Floats, NamedSequence, as_sequence, as_sequences, to_text
from fakecoin.report import comparison as wording
from fakecoin.report import measures
from fakecoin.report.measures import Columns
from fakecoin.wording import chance_text

if TYPE_CHECKING:
    import pandas as pd

    from fakecoin.files import ReadOptions
    from fakecoin.report.measure_figures import Figure

Data: TypeAlias = Iterable[Any] | os.PathLike[str]
"""Text, a list, a dictionary, an array, a Series, a DataFrame, or the paths of files."""


class Judgement(detect.Judgement):
    def to_frame(self) -> "pd.DataFrame":
        return _frame(measures.judgement_columns([self]))


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """A detector's path along one sequence. Each array has one entry a flip."""

    flips: Flips
    log_evidence: Floats
    """After each flip."""
    p_heads: Floats
    """The prediction made before each flip."""

    @property
    def p_faker(self) -> Floats:
        return faker_probability(self.log_evidence)

    def __len__(self) -> int:
        return len(self.flips)

    def __repr__(self) -> str:
        chance = chance_text(self.p_faker[-1] if len(self) else 0.5)
        return (
            f"Trace(flips={len(self)}, p_faker={chance}, caught_at={caught_at(self.log_evidence)})"
        )

    def to_frame(self) -> "pd.DataFrame":
        columns: Columns = {"flip": [*range(1, len(self) + 1)], "side": [*to_text(self.flips)]}
        numbers = "p_heads", "log_evidence", "p_faker"
        return _frame(columns | {name: getattr(self, name).tolist() for name in numbers})

    def plot(self) -> "Figure":
        from fakecoin.report.measure_figures import evidence_figure

        return evidence_figure(self.log_evidence)


class Tells(list[habits.Tell]):
    def __repr__(self) -> str:
        lines = (f"{tell.sentence}. A coin: {tell.coin}." for tell in self)
        return "\n".join(lines) or "No habit stands out more than it would for a coin."

    def to_frame(self) -> "pd.DataFrame":
        fields = "family", "sentence", "coin", "p_value", "positions"
        return _frame({field: [getattr(tell, field) for tell in self] for field in fields})


class Comparison(dict[str, Any]):
    """What ``fakecoin benchmark --json`` prints."""

    @property
    def _found(self) -> results.Comparison:
        return cast(results.Comparison, self)

    def __repr__(self) -> str:
        return wording.summary(self._found)

    def to_frame(self) -> "pd.DataFrame":
        """The share caught, with one row for each method at each length."""
        return _frame(wording.caught_columns(self._found))

    def plot(self, chart: str = "By length", length: int | None = None) -> "Figure":
        """One of "By length", "ROC", "Until caught", "Calibration" and "Speed"."""
        from fakecoin.report.comparison_panels import CHARTS

        at = str(length or results.main_length(self._found))
        require_among("chart", chart, CHARTS)
        require_among("length", at, self["people"])
        return CHARTS[chart](self._found, at, self["methods"]).figure


def judge(flips: Data, method: str | Detector = DEFAULT_METHOD) -> Judgement:
    """Whether one sequence looks made up. ``method`` is one of METHODS, or a detector."""
    return Judgement(**vars(_detector(method).judge(_one(flips))))


def trace(flips: Data, method: str | Detector = DEFAULT_METHOD) -> Trace:
    """The evidence and the predictions along one sequence, flip by flip."""
    detector, sequence = _detector(method), _one(flips)
    if not detector.gives_odds:
        raise InputError(f"{detector.title} gives no odds along the way: use judge.")
    path = detector.trace(sequence[None])
    return Trace(sequence, path.log_evidence[0], path.p_heads[0])


def tells(flips: Data) -> Tells:
    """The habits that give one sequence away, as the game names them."""
    sequence = _one(flips)
    return Tells(habits.find_tells(sequence, caught=bool(judge(sequence).caught_at)))


def score(
    data: Data,
    method: str | Detector = DEFAULT_METHOD,
    *,
    round: bool = False,
    remember: bool = False,
    options: "ReadOptions | None" = None,
) -> "pd.DataFrame":
    """The data with a verdict for each sequence. ``options`` correct how files are read.

    With ``round``, ``caught_at`` follows the line of a round as long as the sequence. With
    ``remember``, each row is judged knowing the earlier ones of the same ``participant``.
    """
    detector, (frame, sequences) = _detector(method), _table(data, options)
    if remember and "participant" not in frame:
        raise InputError("To remember people takes a participant column.")
    people = frame["participant"].astype("string").fillna("") if remember else [""] * len(frame)
    runs = [
        NamedSequence("", flips, participant=p) for flips, p in zip(sequences, people, strict=True)
    ]
    judged = judge_sequences(detector, runs, as_round=round, remember=remember)
    return _beside(frame, measures.judgement_columns(judged))


def measure(data: Data, *, options: "ReadOptions | None" = None) -> "pd.DataFrame":
    """The data with the measures of each sequence, and a coin's range beside each."""
    frame, sequences = _table(data, options)
    return _beside(frame, measures.measure_columns(sequences))


def compare(
    data: Data,
    methods: Sequence[str] = METHODS,
    *,
    options: "ReadOptions | None" = None,
    **settings: Any,
) -> Comparison:
    """How many of the sequences each method catches. Those labelled real are left out.

    ``settings``, such as ``folds``, are those of ``detect.evaluation.comparison.compare``.
    """
    from fakecoin.detect.evaluation import comparison

    if _has_flips_column(data):
        # The reader knows which columns name people and labels, and it reads text.
        frame, sequences = _table(data, options)
        data = frame.assign(flips=list(map(to_text, sequences))).query("flips != ''")
    methods = [methods] if isinstance(methods, str) else methods
    return Comparison(comparison.compare(_many(data, options), methods=methods, **settings))


def plot(table: "pd.DataFrame", measure: str = "p_faker", *, by: str | None = None) -> "Figure":
    """One measure from a table of ``score`` or ``measure``, split by any column."""
    from fakecoin.report.measure_figures import measure_figure

    if not hasattr(table, "columns"):
        raise InputError("plot draws a table from score or measure. Other results have .plot().")
    cells = {
        name: own.astype(object).where(own.notna(), None).tolist() for name, own in table.items()
    }
    ours = {str(name): cells.get(f"{name}{measures.SUFFIX}", own) for name, own in cells.items()}
    if not {"length", "verdict", "caught_at"} <= ours.keys():
        raise InputError("This table has no verdicts: plot what score or measure returns.")
    require_among("measure", measure, [name for name in measures.TITLES if name in ours])
    if by is not None:
        require_among("column", by, cells)
    names = next((cells[name] for name in ("id", "name") if name in cells), table.index)
    groups = [one if isinstance(one, Hashable) else str(one) for one in cells.get(by, [])]
    return measure_figure(list(map(str, names)), ours, measure, str(by or ""), groups or None)


def _detector(method: str | Detector) -> Detector:
    return method if isinstance(method, Detector) else get_detector(method)


def _one(data: Any) -> Flips:
    if _has_flips_column(data) and _is_one_sequence(data["flips"]):
        data = data["flips"]
    if not _is_for_the_reader(data):
        return as_sequence(data)
    _, sequences = _table(data, None)
    if len(sequences) != 1:
        raise InputError(f"Expected one sequence, not {len(sequences):,}: use score or measure.")
    return sequences[0]


def _many(data: Any, options: "ReadOptions | None") -> list[NamedSequence]:
    if not (_is_for_the_reader(data) or (isinstance(data, str) and "\n" in data)):
        is_many = isinstance(data, Iterable) and not _is_one_sequence(data)
        return as_sequences(data if is_many else [data])
    from fakecoin.files import ReadOptions, read_sequences

    reading = read_sequences(data, options or ReadOptions())
    warn_of_skips(reading)
    return reading.sequences


def _is_one_sequence(data: Any) -> bool:
    """Whether each item is one flip. The first alone settles it quickly for most batches."""
    with suppress(InputError):
        if isinstance(data, Collection) and len(data):
            as_sequence(data if isinstance(data, str) else [next(iter(data))])
            return len(as_sequence(data)) > 0
    return False


def _is_for_the_reader(data: Any) -> bool:
    """Text is a path if it is not flips, and is there or ends as a file's name does."""
    if isinstance(data, list | tuple):
        return bool(data) and all(map(_is_for_the_reader, data))
    if isinstance(data, str):
        is_flips = "\n" in data or _is_one_sequence(data)
        return not is_flips and (os.path.exists(data) or bool(Path(data).suffix))  # noqa: PTH110
    is_file = isinstance(data, os.PathLike) or hasattr(data, "content")
    return is_file or hasattr(data, "columns")


def _has_flips_column(data: Any) -> bool:
    return list(getattr(data, "columns", ())).count("flips") == 1


def _table(data: Any, options: "ReadOptions | None") -> tuple["pd.DataFrame", list[Flips]]:
    """The data with one row a sequence, and the sequences. A DataFrame like that stays as it is."""
    import pandas as pd

    if isinstance(data, pd.Series) and not _is_one_sequence(data):
        data = data.to_frame("flips")
    if options is None and _has_flips_column(data):
        cells = data["flips"].astype(object).where(data["flips"].notna(), "")
        return data, [_cell_flips(row, cell) for row, cell in cells.items()]
    named = _many(data, options)
    own = measures.own_columns(named)
    own = measures.joined(own, {"flips": [to_text(one.flips) for one in named]})
    return pd.DataFrame(own), [one.flips for one in named]


def _cell_flips(row: object, cell: Any) -> Flips:
    if isinstance(cell, int | float | np.number):
        raise InputError(
            f"Row {row!r} has the number {cell} for its flips. A cell holds a whole sequence, and "
            "a number has lost its leading zeros: read the column with dtype=str."
        )
    try:
        return as_sequence(cell)
    except InputError as error:
        raise InputError(f"Row {row!r}: {error}") from None


def _frame(columns: Mapping[str, list[Any]]) -> "pd.DataFrame":
    """Counts stay whole beside an empty cell, and a column's type does not depend on its cells."""
    import pandas as pd

    counts = [heading for name in measures.COUNTS[1:] for heading in measures.with_range(name)]
    reals = [heading for name in measures.TITLES for heading in measures.with_range(name)]
    types = dict.fromkeys([*reals, "log_bayes_factor", "score"], "float")
    types |= dict.fromkeys([*counts, "caught_at"], "Int64")
    return pd.DataFrame(
        {name: pd.Series(own, dtype=types.get(name)) for name, own in columns.items()}
    )


def _beside(frame: "pd.DataFrame", columns: Columns) -> "pd.DataFrame":
    ours = {name: own.array for name, own in _frame(columns).items()}
    return frame.assign(**measures.renamed(cast(Columns, ours), taken=frame.columns))
