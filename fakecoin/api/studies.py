"""Reading, analysing and auditing toss studies."""

import io
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from fakecoin import files
from fakecoin.api import warn_of_skips
from fakecoin.errors import InputError
from fakecoin.files import ReadOptions
from fakecoin.files.load import Readables
from fakecoin.report import audit_figures
from fakecoin.report.audit import describe_scope, findings_table
from fakecoin.report.measure_figures import Figure
from fakecoin.report.study import panels, sentences, tables
from fakecoin.report.study.exports import tosses_to_csv
from fakecoin.study import analysis
from fakecoin.study.audit import checks, findings
from fakecoin.study.counts import NATURAL_GROUPING, Grouping, Outcome
from fakecoin.study.data import Study
from fakecoin.study.priors import Priors
from fakecoin.study.verdict import verdict

Tosses: TypeAlias = "Study | files.StudyReading | Readables"

_MOST_LINES = 6
_DEFAULTS = ReadOptions()
_PRIORS = "priors", "estimate_priors", "thesis_priors"


@dataclass(frozen=True, repr=False)
class StudyReading(files.StudyReading):
    def __repr__(self) -> str:
        return _lines(
            sentences.study_size(Analysis(self.study)),
            [f"{a.file}: {a.reason if a.problem else a.summary}" for a in self.accounts],
        )

    def to_frame(self) -> pd.DataFrame:
        """One row a toss, as the study page gives them. ``read_study`` takes it back."""
        content = io.BytesIO(tosses_to_csv(self.study))
        types = defaultdict(lambda: "str", toss_number="Int64", same_side="Int64")
        unknown = dict.fromkeys(["toss_number", "start", "outcome", "same_side"], ("", "NA"))
        return pd.read_csv(content, dtype=types, na_values=unknown, keep_default_na=False)


class Analysis(analysis.Analysis):
    def __repr__(self) -> str:
        judged = verdict(self)
        return _lines(judged.headline, sentences.reasons(self, judged)[:2])

    def to_frame(self, outcome: Outcome = "same_side", by: Grouping | None = None) -> pd.DataFrame:
        """The rate of "same_side" or "heads", by "tossers" or "coins"."""
        return tables.rates(self, *_view(outcome, by)).frame()

    def plot(self, outcome: Outcome = "same_side", by: Grouping | None = None) -> Figure:
        """The same rates, with their intervals."""
        panel = panels.rates(self, *_view(outcome, by))
        if panel.figure is None:
            raise InputError(panel.note)
        return panel.figure


class Audit(checks.Audit):
    def __repr__(self) -> str:
        flagged = [finding.text for finding in findings(self) if finding.flagged]
        return _lines(describe_scope(self), flagged or ["Nothing needs a second look."])

    def to_frame(self) -> pd.DataFrame:
        """Every finding, with a row for each trial or tosser that it points at."""
        headings, rows = findings_table(self)
        return pd.DataFrame(rows, columns=headings)

    def plot(self) -> Figure:
        """The evidence against the least coin-like tossers."""
        return audit_figures.tossers_chart(self.screenings)


def read_study(data: Readables, options: ReadOptions = _DEFAULTS) -> StudyReading:
    """Read toss files, a folder, text or a DataFrame. ``options`` correct how they are read."""
    return StudyReading(**vars(_read(files.read_study, data, options)))


def analyse(tosses: Tosses, *, left_out: str | Iterable[str] = (), **priors: Priors) -> Analysis:
    """The evidence for a same-side bias, and its size, without the tossers ``left_out``.

    ``priors``, ``estimate_priors`` and ``thesis_priors`` replace those of ``Analysis``.
    """
    for name, value in priors.items():
        if name not in _PRIORS or not isinstance(value, Priors):
            raise InputError(
                f"Cannot use {name}={value!r}. The settings are left_out, which takes names, and "
                f"{', '.join(_PRIORS)}, which take Priors from fakecoin.study.priors."
            )
    names = (left_out,) if isinstance(left_out, str) else tuple(left_out)
    return Analysis(_study(tosses), left_out=names, **priors)


def audit(tosses: Tosses, recoded: "Readables | None" = None) -> Audit:
    """Reasons to look again at a study. ``recoded`` are trials that were coded again from video."""
    recodings = () if recoded is None else _read(files.read_recodings, recoded).study.trials
    return Audit(**vars(checks.audit_study(_study(tosses), recodings)))


def _read(
    reader: Callable[..., files.StudyReading], data: Readables, options: ReadOptions = _DEFAULTS
) -> files.StudyReading:
    reading = reader(data, options)
    warn_of_skips(reading)
    return reading


def _study(tosses: Tosses) -> Study:
    if isinstance(tosses, Study):
        return tosses
    if isinstance(tosses, files.StudyReading):
        return tosses.study
    return _read(files.read_study, tosses).study


def _view(outcome: Outcome, by: Grouping | None) -> tuple[Outcome, Grouping]:
    if outcome not in NATURAL_GROUPING or by not in (None, *NATURAL_GROUPING.values()):
        raise InputError('Choose "same_side" or "heads", by "tossers" or "coins".')
    return outcome, by or NATURAL_GROUPING[outcome]


def _lines(headline: str, details: list[str]) -> str:
    shown = details[:_MOST_LINES]
    if len(details) > _MOST_LINES:
        shown.append(f"And {len(details) - _MOST_LINES:,} more.")
    return "\n".join([headline, *(f"- {textwrap.shorten(line, 240)}" for line in shown)])
