"""The time of each feature through the library and the command, on small and large inputs.

    python -m benchmarks.features [--seed N] [FEATURE...]

The inputs are simulated, and both ways start from the same file. Times are processor seconds: the
library's after its imports, and the command's from start to exit.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

import fakecoin as fc
from fakecoin.detect.learned import LearnedFilter, fit
from fakecoin.files import read_sequences
from fakecoin.files.export import study_to_csv
from fakecoin.lessons.switching import summarise_switching
from fakecoin.report.study.document import html_report
from fakecoin.report.study.exports import analysis_json
from fakecoin.report.study.plans import plan_json
from fakecoin.reproduce import reproduce
from fakecoin.simulate import PRESETS
from fakecoin.study.data import Study, Trial
from fakecoin.study.planning import SECONDS_A_TOSS, Plan
from fakecoin.study.simulated import landings_from


class Input(NamedTuple):
    words: str
    value: str


def sequences(count, flips):
    def write(rng):
        batch = PRESETS["switches-too-often"].source.sample(flips, count, rng=rng)
        file = Path(f"{count}-{flips}.txt")
        file.write_text("\n".join(map(fc.to_text, batch)))
        return Input(f"{count:,} × {flips:,} flips", file.name)

    return write


def tosses(tossers, trials_each):
    """Of 100 tosses a trial. Each tosser has a rate of their own, and takes turns with 4 coins."""

    def write(rng):
        trials = []
        for tosser, rate in enumerate(rng.normal(0.51, 0.015, tossers)):
            coins = rng.integers(tossers, size=4)
            for number, start in enumerate(rng.integers(2, size=trials_each)):
                landings = landings_from(start, rng.random(100) < rate)
                names = f"Tosser {tosser}", f"Coin {coins[number % 4]}", str(number + 1)
                trials.append(Trial.chained(*names, start, landings))
        file = Path(f"{tossers}-{trials_each}.csv")
        file.write_bytes(study_to_csv(Study(tuple(trials))))
        return Input(f"{100 * len(trials):,} tosses by {tossers}", file.name)

    return write


def number(value, unit):
    return lambda _: Input(f"{value:,} {unit}", str(value))


def report(file):
    study = fc.read_study(file).study
    return html_report(fc.analyse(study), source="Simulated", audit=fc.audit(study))


def simulate(preset):
    return lambda count: PRESETS[preset].source.sample(200, int(count))


CLASS, STUDIES = sequences(30, 100), (tosses(6, 8), tosses(120, 80))
COUNTS = number(10, "sequences"), number(20_000, "sequences")
FEATURES = {  # The library's call, the command's arguments, and the inputs.
    "Score one sequence": (fc.score, "score {}", sequences(1, 100), sequences(1, 200_000)),
    "Score many": (fc.score, "score {}", CLASS, sequences(4000, 200)),
    "Score with the paper's filter": (
        lambda file: fc.score(file, "paper"),
        "score {} --method paper",
        CLASS,
        sequences(300, 200),
    ),
    "Measure": (fc.measure, "measure {}", CLASS, sequences(4000, 200)),
    "Switching after runs": (
        lambda file: summarise_switching(read_sequences([Path(file)]).sequences, credit=""),
        "switches {}",
        CLASS,
        sequences(4000, 200),
    ),
    "Compare the methods": (fc.compare, "benchmark {}", CLASS, sequences(300, 200)),
    "Fit the learned filter": (
        lambda file: fit(read_sequences([Path(file)]).sequences, start=LearnedFilter()),
        "fit {} --adapt --overwrite",
        CLASS,
        sequences(300, 200),
    ),
    "Simulate fixed habits": (simulate("streaky"), "simulate --preset streaky --count {}", *COUNTS),
    "Simulate drifting habits": (
        simulate("drifts"),
        "simulate --preset drifts --count {}",
        *COUNTS,
    ),
    "Analyse tosses": (lambda file: analysis_json(fc.analyse(file)), "tosses {}", *STUDIES),
    "Audit tosses": (lambda file: fc.audit(file).to_frame(), "audit {}", *STUDIES),
    "Write a study's report": (report, "tosses {} --report report.html", *STUDIES),
    "Recompute the paper": (lambda _: reproduce(), "reproduce", lambda _: Input("Its tables", "")),
    "Plan a study": (
        lambda tossers: plan_json(Plan(int(tossers)), SECONDS_A_TOSS),
        "plan --tossers {}",
        number(5, "tossers"),
        number(500, "tossers"),
    ),
}


def library_seconds(call, value):
    started = time.process_time()
    call(value)
    return time.process_time() - started


def command_seconds(arguments):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    command = [sys.executable, "-m", "fakecoin", *arguments.split()]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return spent() - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", help="Only those whose name has one of these words.")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    print("| Feature | Small input | Library | Command | Large input | Library | Command |")
    print("|---" * 7 + "|")
    for name, (call, arguments, *makers) in FEATURES.items():
        if asked.features and not any(word.lower() in name.lower() for word in asked.features):
            continue
        rng = np.random.default_rng(asked.seed)
        call(makers[0](rng).value)  # Once untimed, for its imports.
        cells = [name]
        for words, value in (make(rng) for make in makers):
            times = library_seconds(call, value), command_seconds(arguments.format(value))
            cells += [words, *(f"{seconds:.3f} s" for seconds in times)]
        print("|", " | ".join(cells + [""] * (7 - len(cells))), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder), threadpool_limits(1):
        main()
