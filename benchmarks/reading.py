"""Reading toss files: time, scaling and memory, beside a pandas script for the clean layouts.

The tosses are simulated, in the size and shape of the 350,757 public ones. The script is told the
layout and checks nothing.
"""

import io
import time
import tracemalloc
from functools import partial

import numpy as np
import openpyxl
import pandas as pd

from fakecoin.files import File, read_study

TRIALS = 3_508
TRIAL_HEADER = ["person", "sequence_id", "coin", "start", "sequence"]


def simulate(count):
    rng = np.random.default_rng(1)
    keys = rng.choice(np.frombuffer(b"htx", "S1"), (count, 106), p=[0.472, 0.472, 0.056])
    return [
        [f"Tosser {n // 73}", n % 73 + 1, f"{n // 40 % 44}EUR", "ht"[n % 2], row.tobytes().decode()]
        for n, row in enumerate(keys)
    ]


def as_csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def by_trial(trials):
    return as_csv([TRIAL_HEADER, *trials])


def by_toss(trials):
    rows = [["person", "sequence_id", "coin", "toss_start", "toss_end"]]
    for *about, start, keys in trials:
        valid = keys.replace("x", "")
        rows += ([*about, *sides] for sides in zip(start + valid, valid, strict=False))
    return as_csv(rows)


def by_numbered_toss(trials):
    lines = by_toss(trials).split(b"\n")
    return b"\n".join([b"toss," + lines[0], *(b"%d,%s" % pair for pair in enumerate(lines[1:]))])


def as_workbook(trials):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [TRIAL_HEADER, *trials]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def ours(content):
    trials = read_study([File("tosses", content)]).study.trials
    return int(np.concatenate([trial.same_side for trial in trials]).sum())


def pandas_script(content):
    """To one row a toss, and then to each trial's same-side results, as our reader gives them."""
    read_excel = partial(pd.read_excel, engine="calamine")
    read = read_excel if content.startswith(b"PK") else pd.read_csv
    table = read(io.BytesIO(content), dtype=str, keep_default_na=False)
    if "sequence" in table:
        valid = table.sequence.str.replace("x", "")
        starts = table.start + valid.str[:-1]
        table = table.assign(toss_start=starts.map(list), toss_end=valid.map(list))
        table = table.explode(["toss_start", "toss_end"])
    trials = (table.toss_start == table.toss_end).groupby([table.person, table.sequence_id])
    return int(np.concatenate([same_side.to_numpy() for _, same_side in trials]).sum())


def timed(function, content, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function(content)
        times.append(time.perf_counter() - began)
    return min(times), result


def peak_megabytes(content):
    tracemalloc.start()
    ours(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main():
    trials = simulate(TRIALS)
    print("About 350,000 tosses, in seconds. Target: at least half the speed of pandas.")
    for name, write in [
        ("one row a trial, CSV", by_trial),
        ("one row a trial, xlsx", as_workbook),
        ("one row a toss, CSV", by_toss),
        ("one row a numbered toss, CSV", by_numbered_toss),
    ]:
        content = write(trials)
        (seconds, found), (peer, expected) = timed(ours, content), timed(pandas_script, content)
        assert found == expected
        print(
            f"  {name:30} {seconds:5.2f}   pandas script {peer:5.2f}   ratio {peer / seconds:.1f}"
        )

    print("Ten times the input. Target: at most about ten times the time and memory.")
    for name, write, count in ("by trial", by_trial, TRIALS), ("by toss", by_toss, TRIALS // 5):
        small, large = write(simulate(count)), write(simulate(10 * count))
        times = [timed(ours, content, 2)[0] for content in (small, large)]
        peaks = [peak_megabytes(content) for content in (small, large)]
        print(
            f"  {name:8} {count * 100:>7,} tosses and ten times that: "
            f"{times[0]:.2f} -> {times[1]:.2f} s, {peaks[0]:.0f} -> {peaks[1]:.0f} MB"
        )


if __name__ == "__main__":
    main()
