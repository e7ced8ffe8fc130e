"""Tables of flips as named sequences."""

from collections import Counter
from dataclasses import replace

from fakecoin.errors import InputError
from fakecoin.files.account import quoted
from fakecoin.files.fields import Fields
from fakecoin.files.options import ReadOptions, Role, StartRule
from fakecoin.files.trials import read_trials
from fakecoin.files.vocabulary import (
    FAKE_WORDS,
    NO_WORDS,
    REAL_WORDS,
    YES_WORDS,
    plain_words,
)
from fakecoin.flips import NamedSequence, as_flips

_NOT_FLIPS = {Role.START, Role.SAME_SIDE, Role.DATE}


def read_named_sequences(fields: Fields, options: ReadOptions) -> list[NamedSequence]:
    """One sequence a trial. The id is empty where the file gives none."""
    if Role.SEQUENCE not in fields or Role.FREQUENCY in fields:
        raise InputError("It has counts or same-side results, but not the flips themselves.")
    # Starts do not matter here, except that one written into the sequence is no flip.
    rule = StartRule.INCLUDED if options.start == StartRule.INCLUDED else StartRule.CHAINED
    flips_only = {role: cells for role, cells in fields.cells.items() if role not in _NOT_FLIPS}
    trials = read_trials(replace(fields, cells=flips_only), replace(options, start=rule), "")
    account = fields.log.account
    account.unit, account.starts = "flips", ""
    account.layout = account.layout.replace("trial", "sequence").replace("toss", "flip")

    labels = _labels(fields)
    has_ids = plain_words(fields.headings.get(Role.TRIAL, "")) == "id"
    trials_of = Counter(trial.tosser for trial in trials)
    seen: Counter[str] = Counter()
    sequences = []
    for trial in trials:
        seen[trial.tosser] += 1
        if trial.number and (has_ids or not trial.tosser):
            name = trial.number
        elif trials_of[trial.tosser] > 1 and trial.tosser:
            name = f"{trial.tosser} {trial.number or seen[trial.tosser]}"
        else:
            name = trial.tosser
        source = trial.dataset if trial.dataset or fields.is_export else account.file
        label = labels.get(trial.line or 0)
        sequences.append(NamedSequence(name, as_flips(trial.landings), label, source, trial.tosser))
    return sequences


def _labels(fields: Fields) -> dict[int, bool]:
    """Whether the sequence on each line is fake, where the file says."""
    if Role.LABEL not in fields:
        return {}
    meanings = dict.fromkeys(FAKE_WORDS, True) | dict.fromkeys(REAL_WORDS, False)
    # Yes and 1 mean something only under a heading that is a question.
    question = plain_words(fields.headings[Role.LABEL]).removeprefix("is ")
    if question in ("fake", "real"):
        meanings |= dict.fromkeys(YES_WORDS | {"1", "y"}, question == "fake")
        meanings |= dict.fromkeys(NO_WORDS | {"0", "n"}, question == "real")
    labels = {}
    for line, cell in zip(fields.lines, fields[Role.LABEL], strict=True):
        if (word := cell.lower().rstrip(".")) in meanings:
            labels[line] = meanings[word]
        elif cell:
            fields.log.remark(f"The label {quoted(cell)} is neither real nor fake", [line])
    return labels
