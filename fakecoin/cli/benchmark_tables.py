"""How ``fakecoin benchmark`` prints for people."""

from fakecoin.cli.output import print_table, say
from fakecoin.detect import DEFAULT_METHOD
from fakecoin.detect.calibration import LENGTHS
from fakecoin.detect.evaluation import wording
from fakecoin.detect.evaluation.comparison import catchable
from fakecoin.detect.evaluation.results import MAIN_LENGTH, Comparison, main_length
from fakecoin.flips import NamedSequence

_PRINTED_LENGTHS = ("50", "100", "199")
_SOURCE_COLUMNS = 6


def print_comparison(comparison: Comparison) -> None:
    main, people = main_length(comparison), comparison["people"]
    lengths = [length for length in people if length in (*_PRINTED_LENGTHS, main)]
    say("Share caught in the first flips, with 5% of fair sequences accused (95% intervals)")
    rows = [["people", *(f"{people[length]:,}" for length in lengths), "", ""]]
    for name in wording.ranking(comparison, main):
        result = comparison["methods"][name]
        behind = result["at"][main]["behind"]
        rows.append(
            [
                name + ("" if result["held_out"] else "*"),
                *(wording.percent(result["at"][length]["caught"]) for length in lengths),
                " ".join(wording.gap(behind)) if behind else "",
                wording.percent(result["guessed"], 1) if "guessed" in result else "",
            ]
        )
    headings = [f"{length} flips" for length in lengths]
    print_table(["", *headings, f"against {DEFAULT_METHOD} at {main}", "next flip guessed"], rows)
    say()
    for length in lengths:
        if sentences := wording.findings(comparison, length):
            say(" ".join(sentences))
    if caveat := wording.caveat(comparison):
        say(f"{caveat} Add --folds 5 to measure them on people left out of the fitting.")
    if comparison["folds"]:
        say(f"The fitted methods are cross-validated by person, in {comparison['folds']} folds.")
    if comparison["sources_left_out"]:
        _print_sources(comparison, wording.ranking(comparison, main)[:_SOURCE_COLUMNS])


def _print_sources(comparison: Comparison, methods: list[str]) -> None:
    say()
    say(f"Share caught at {MAIN_LENGTH} flips, with each source left out of the fitting")
    print_table(
        ["source", "people", *methods],
        (
            [
                source,
                result["people"],
                *(f"{result['caught'][name]['value']:.0%}" for name in methods),
            ]
            for source, result in comparison["sources_left_out"].items()
        ),
    )


def print_unmeasured(sequences: list[NamedSequence], accused: dict[str, dict[str, int]]) -> None:
    """What became of the sequences that are labelled real, unlabelled or too short."""
    real = sum(sequence.is_fake is False for sequence in sequences)
    if any(sequence.is_fake is None for sequence in sequences):
        say("Sequences without a label are taken to be made up.")
    if short := len(sequences) - real - len(catchable(sequences)):
        say(f"Left out for having fewer than {LENGTHS[0]} flips: {short:,}.")
    if accused:
        say()
        say("Whole sequences labelled real")
        print_table(
            ["", "called fake"],
            (
                [name, "{called_fake:,} of {judged:,}".format(**tally)]
                for name, tally in accused.items()
            ),
        )
