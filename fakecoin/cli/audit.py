"""``fakecoin audit``"""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from fakecoin.cli.output import JsonFlag, print_json, require_writable, say, write_file
from fakecoin.cli.reading import (
    FilesArgument,
    finish,
    print_accounts,
    reading_json,
    reading_options,
)
from fakecoin.files import Doubt, ReadOptions, read_recodings, read_study
from fakecoin.report.audit import (
    CAUTION,
    TITLES,
    audit_json,
    describe_scope,
    findings_csv,
    pick_json,
    picks_csv,
)
from fakecoin.study.audit import Audit, audit_study, findings, trials_to_recode
from fakecoin.study.audit.sampling import MAX_PER_TOSSER, MAX_SEED, PER_TOSSER
from fakecoin.wording import counted


@reading_options
def command(
    files: FilesArgument,
    recoded: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Trials that an auditor re-coded from video."),
    ] = None,
    to_recode: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a new CSV of trials to re-code, to fill in."),
    ] = None,
    findings_file: Annotated[
        Path | None,
        typer.Option("--findings", metavar="FILE", help="Write a CSV with every suspect trial."),
    ] = None,
    per_tosser: Annotated[
        int, typer.Option(min=1, max=MAX_PER_TOSSER, help="Random trials to re-code per tosser.")
    ] = PER_TOSSER,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="Seeds that choice.")] = 0,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> int:
    """Look for made-up trials, duplicates and keying errors in a toss study."""
    inputs = [*files, *(recoded or ())]
    if findings_file:
        require_writable(findings_file, inputs=inputs)
    # Tosses that are given twice are for the audit to report, not for the reader to ask about.
    readings = [read_study(files, ReadOptions(keep=(Doubt.REPEATS,)).updated(options))]
    if recoded:
        letters = ReadOptions(heads=options.heads, tails=options.tails, failed=options.failed)
        readings.append(read_recodings(recoded, letters))
    audit = audit_study(readings[0].study, readings[1].study.trials if recoded else ())
    picks = trials_to_recode(audit, per_tosser=per_tosser, seed=seed)
    if to_recode:
        # Never over an existing file: that may be last time's sheet, filled in.
        write_file(to_recode, picks_csv(picks), overwrite=False)
    if findings_file:
        write_file(findings_file, findings_csv(audit), inputs=[*inputs, *filter(None, [to_recode])])

    if as_json:
        to_do = [pick_json(pick) for pick in picks]
        print_json(audit_json(audit) | {"to_recode": to_do} | reading_json(*readings))
    else:
        for reading in readings:
            print_accounts(reading)
        _print_findings(audit)
        where = f"is in {to_recode}" if to_recode else "can be saved with --to-recode FILE"
        say(
            f"A list of {counted(len(picks), 'trial')} to re-code from video (seed {seed}) {where}."
        )
    return finish(*readings)


def _print_findings(audit: Audit) -> None:
    say(describe_scope(audit))
    found = findings(audit)
    for check, own in groupby(found, lambda finding: finding.check):
        say()
        say(TITLES[check])
        for finding in own:
            say(f"  {'FLAG' if finding.flagged else '':4}  {finding}")
    say()
    if any(finding.flagged for finding in found):
        say(f"{CAUTION} --findings FILE saves every flag and suspect trial.")
