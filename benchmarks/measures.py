"""How quick the measures are, and whether they agree with AntroPy, statsmodels and SciPy.

python -m venv /tmp/peer && /tmp/peer/bin/pip install antropy statsmodels
python -m benchmarks.measures [/tmp/peer/bin/python]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import fakecoin as fc
from benchmarks.baselines import seconds
from fakecoin.cli.output import print_table
from fakecoin.detect.measures import lempel_ziv, measure_all
from fakecoin.flips import MAX_FLIPS
from fakecoin.simulate import IdealCoin

PEERS = Path(__file__).parent / "peers" / "measure_libraries.py"


def time_ours():
    (longest,) = IdealCoin().sample(MAX_FLIPS, rng=1)
    inputs = {
        "30 x 100": list(IdealCoin().sample(100, 30, rng=0)),
        "10,000 x 200": list(IdealCoin().sample(200, 10_000, rng=0)),
        "500 lengths": [longest[:length] for length in range(100, 600)],
        "2,000,000 flips": [longest],
        "2,000,000 heads": [np.ones_like(longest)],
    }
    fc.measure(["HT"])
    print_table(
        ["seconds of CPU", "the measures", "fc.measure, with the verdict and a coin's ranges"],
        (
            [name, f"{seconds(measure_all, data):.3f}", f"{seconds(fc.measure, data):.3f}"]
            for name, data in inputs.items()
        ),
    )


def time_peers(peer_python, file):
    for count, flips in ((30, 100), (10_000, 200), (1, 200_000)):
        np.save(file, batch := IdealCoin().sample(flips, count, rng=2))
        theirs = json.loads(subprocess.check_output([peer_python, PEERS, file]))
        measured = measure_all(batch)
        for name in theirs["rows"][0]:
            expected = [row[name] for row in theirs["rows"]]
            np.testing.assert_allclose(measured[name], expected, atol=1e-9, err_msg=name)
        for name, job in (("all", measure_all), ("lempel_ziv", lempel_ziv)):
            ours = seconds(job, batch)
            print(
                f"{name}, {count:,} x {flips:,}: {ours:.4f} s against {theirs[name]:.4f} s, "
                f"{theirs[name] / ours:.1f} times as fast"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_ours()
        if len(sys.argv) > 1:
            time_peers(sys.argv[1], Path(scratch) / "batch.npy")
