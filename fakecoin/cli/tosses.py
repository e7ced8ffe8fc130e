"""``fakecoin tosses``"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from fakecoin.cli.output import JsonFlag, print_json, print_table, require_writable, say, write_file
from fakecoin.cli.reading import (
    FilesArgument,
    finish,
    print_accounts,
    reading_json,
    reading_options,
)
from fakecoin.errors import InputError
from fakecoin.files import Reading, ReadOptions, read_study
from fakecoin.report.reading import files_used
from fakecoin.report.study import tables
from fakecoin.report.study.exports import analysis_json, tosses_to_csv
from fakecoin.report.study.sentences import reasons
from fakecoin.study.analysis import Analysis
from fakecoin.study.counts import NATURAL_GROUPING
from fakecoin.study.estimates import HEAVY_TAILED, PUBLISHED
from fakecoin.study.priors import DEFAULT, FOLLOW_UP, THESIS, RatePrior, SpreadPrior
from fakecoin.study.verdict import verdict

_PRESETS = {"default": DEFAULT, "published": FOLLOW_UP, "follow-up": FOLLOW_UP, "thesis": THESIS}


def _prior_option(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="The preset's priors")


@reading_options
def command(
    files: FilesArgument,
    preset: Annotated[
        Literal["default", "published", "follow-up", "thesis"],
        typer.Option(
            help="default allows a bias of any size, either way. published is the analysis of "
            "Bartoš et al.; follow-up is its evidence with our estimates. thesis adds Sahrani's "
            "five models."
        ),
    ] = "default",
    estimates: Annotated[
        Literal["heavy-tailed", "published"] | None,
        typer.Option(help="The priors for rates, in place of the preset's: ours or the paper's."),
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="TOSSER", help="May be given several times.")
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write a report with charts and the audit."),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE.csv", help="Write a new file of one row a toss, for R or JASP."),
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
    usual, is_thesis = _PRESETS[preset], preset == "thesis"
    if is_thesis and heads_prior:
        raise InputError("The thesis's models have no bias to heads, so they take no prior for it.")
    priors = replace(
        usual,
        same_side=_rate_prior(same_side_prior, above_half=True) or usual.same_side,
        heads=_rate_prior(heads_prior, above_half=False) or usual.heads,
        tossers=_spread_prior(usual.tossers, tosser_spread),
        coins=_spread_prior(usual.coins, coin_spread),
    )
    if report:
        _require_html(report)
        require_writable(report, inputs=files)
    reading = read_study(files, options)
    analysis = Analysis(
        reading.study,
        priors=DEFAULT if is_thesis else priors,
        thesis_priors=priors if is_thesis else THESIS,
        estimate_priors=PUBLISHED if (estimates or preset) == "published" else HEAVY_TAILED,
        left_out=tuple(leave_out or ()),
    )
    if export:
        # `--export *.csv` would otherwise write over the first of the tossers' files.
        write_file(export, tosses_to_csv(analysis.kept), inputs=files, overwrite=False)
    if report:
        write_file(report, _report(analysis, reading).encode(errors="replace"), inputs=files)

    if as_json:
        thesis = {"log_evidence": analysis.thesis_log_evidence} if is_thesis else {}
        print_json(analysis_json(analysis) | thesis | reading_json(reading))
    else:
        judged = verdict(analysis)
        print_accounts(reading)
        for line in judged.headline, "", *reasons(analysis, judged):
            say(line)
        _print_tables(analysis, is_thesis=is_thesis)
    return finish(reading)


def _rate_prior(text: str, *, above_half: bool) -> RatePrior | None:
    if not text:
        return None
    try:
        a, b = map(float, text.split(","))
    except ValueError:
        raise InputError(f"A Beta prior is two numbers, as in 5100,4900, not {text!r}.") from None
    return RatePrior(a, b, above_half)


def _spread_prior(usual: SpreadPrior | None, scale: float | None) -> SpreadPrior | None:
    return usual if usual is None or scale is None else replace(usual, scale=scale)


def _require_html(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        # `--report *.csv` would otherwise write over the first of the tossers' files.
        raise InputError(f"The report's name must end in .html, which {path} does not.")


def _report(analysis: Analysis, reading: Reading) -> str:
    # The audit and Plotly are slow to import.
    from fakecoin.report.study.document import html_report
    from fakecoin.study.audit import audit_study

    audit = audit_study(analysis.kept) if analysis.kept.trials else None
    return html_report(analysis, source=files_used(reading.accounts), audit=audit)


def _print_tables(analysis: Analysis, *, is_thesis: bool) -> None:
    shown = [
        tables.thesis_models(analysis) if is_thesis else tables.claims(analysis),
        tables.overall(analysis),
        tables.binomial_tests(analysis),
        *(tables.rates(analysis, *view) for view in NATURAL_GROUPING.items()),
    ]
    for table in shown:
        if table.rows:
            say()
            say(table.title)
            print_table(list(table.columns), table.text_rows())
