"""``fakecoin tosses``"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table, say
from fakecoin.cli.reading import (
    FilesArgument,
    finish,
    print_accounts,
    reading_json,
    reading_options,
)
from fakecoin.errors import InputError
from fakecoin.files import Reading, ReadOptions, read_study
from fakecoin.study import tables
from fakecoin.study.analysis import NATURAL_GROUPING, Analysis
from fakecoin.study.estimates import HEAVY_TAILED, PUBLISHED
from fakecoin.study.priors import FOLLOW_UP, THESIS, Priors, RatePrior, SpreadPrior
from fakecoin.study.serialise import analysis_json
from fakecoin.study.verdict import verdict


def _prior_option(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="The preset's priors")


@reading_options
def command(
    files: FilesArgument,
    preset: Annotated[
        Literal["follow-up", "thesis"],
        typer.Option(help="thesis adds its five models. The verdict is from the follow-up's 16."),
    ] = "follow-up",
    estimates: Annotated[
        Literal["heavy-tailed", "published"],
        typer.Option(help="The priors for rates: ours, or the follow-up's."),
    ] = "heavy-tailed",
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="TOSSER", help="May be given several times.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a report with charts and the audit."),
    ] = None,
    same_side_prior: Annotated[str, _prior_option("Beta(A, B), cut off at 50%.", "A,B")] = "",
    heads_prior: Annotated[str, _prior_option("Beta(A, B).", "A,B")] = "",
    tosser_spread: Annotated[float | None, _prior_option("Its scale, in logits.", "S")] = None,
    coin_spread: Annotated[float | None, _prior_option("Its scale, in logits.", "S")] = None,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Weigh the same-side bias, and the bias to heads, in files of real tosses."""
    is_thesis = preset == "thesis"
    usual = THESIS if is_thesis else FOLLOW_UP
    priors = Priors(
        same_side=_rate_prior(usual.same_side, same_side_prior) or usual.same_side,
        heads=_rate_prior(usual.heads, heads_prior),
        tossers=_spread_prior(usual.tossers, tosser_spread),
        coins=_spread_prior(usual.coins, coin_spread),
    )
    reading = read_study(files, options)
    analysis = Analysis(
        reading.study,
        priors=FOLLOW_UP if is_thesis else priors,
        thesis_priors=priors if is_thesis else THESIS,
        estimate_priors=PUBLISHED if estimates == "published" else HEAVY_TAILED,
        left_out=tuple(leave_out or ()),
    )
    if report:
        _write_report(report, analysis, reading)

    if as_json:
        thesis = {"log_evidence": analysis.thesis_log_evidence} if is_thesis else {}
        print_json(analysis_json(analysis) | thesis | reading_json(reading))
    else:
        judged = verdict(analysis)
        print_accounts(reading)
        for line in judged.headline, "", *judged.reasons:
            say(line)
        _print_tables(analysis, is_thesis=is_thesis)
    return finish(reading)


def _rate_prior(usual: RatePrior | None, text: str) -> RatePrior | None:
    if not text:
        return usual
    if usual is None:
        raise InputError("The thesis's models have no bias to heads, so they take no prior for it.")
    try:
        a, b = map(float, text.split(","))
    except ValueError:
        raise InputError(f"A Beta prior is two numbers, as in 5100,4900, not {text!r}.") from None
    return replace(usual, a=a, b=b)


def _spread_prior(usual: SpreadPrior | None, scale: float | None) -> SpreadPrior | None:
    return usual if usual is None or scale is None else replace(usual, scale=scale)


def _write_report(path: Path, analysis: Analysis, reading: Reading) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        # `--report *.csv` would otherwise write over the first of the tossers' files.
        raise InputError(f"The report's name must end in .html, which {path} does not.")
    # The audit and Plotly are slow to import.
    from fakecoin.study.audit import audit_study
    from fakecoin.ui.study.report import html_report

    files = [each.file + " (skipped)" * bool(each.problem) for each in reading.accounts]
    audit = audit_study(analysis.study) if analysis.study.trials else None
    content = html_report(analysis, source=f"Files: {', '.join(files)}.", audit=audit)
    try:
        path.write_text(content, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _print_tables(analysis: Analysis, *, is_thesis: bool) -> None:
    shown = [
        tables.thesis_table(analysis) if is_thesis else tables.claims_table(analysis),
        tables.overall_table(analysis),
        *(tables.rates_table(analysis, *view) for view in NATURAL_GROUPING.items()),
    ]
    for table in shown:
        if table.rows:
            say()
            say(table.title)
            print_table(list(table.columns), table.text_rows())
