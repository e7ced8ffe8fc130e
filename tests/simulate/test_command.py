import json

import numpy as np
import pytest

from fakecoin.flips import parse_flips, to_text
from fakecoin.simulate import (
    PRESETS,
    Correlated,
    Drift,
    DriftingFaker,
    TossedCoin,
    measure_moments,
)


def test_prints_one_sequence_a_line_with_the_wanted_moments(run_cli):
    status, out, _ = run_cli(
        "simulate",
        "--flips",
        5000,
        "--count",
        30,
        "--p",
        0.6,
        "--covariances=-0.2,0.1",
        "--seed",
        1,
    )
    batch = np.stack([parse_flips(line) for line in out.splitlines()])
    assert (status, batch.shape) == (0, (30, 5000))
    assert measure_moments(batch, 2).mean(axis=0) == pytest.approx([0.6, -0.2, 0.1], abs=0.01)


@pytest.mark.parametrize(
    ("options", "source"),
    [
        ("", Correlated()),
        ("--preset streaky", PRESETS["streaky"].source),
        ("--same-side 0.6", TossedCoin(0.6)),
        ("--drift 0.05", DriftingFaker(drift=Drift(0.05))),
        (
            "--covariances=0.3 --sign-change 0.1 --together",
            DriftingFaker(0.5, [0.3], Drift(0.02, 0.1, together=True)),
        ),
    ],
)
def test_options_choose_the_librarys_sources(run_cli, options, source):
    _, out, _ = run_cli("simulate", "--seed", 4, "--json", *options.split())
    assert json.loads(out) == [to_text(source.sample(200, rng=4)[0])]


def test_a_simulated_person_needs_no_settings(run_cli):
    status, out, _ = run_cli("simulate", "--preset", "person", "--flips", 30)
    assert (status, len(parse_flips(out))) == (0, 30)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--flips 0", "between 1 and 2,000,000"),
        ("--count 99999999999", "between 1 and 1,000,000"),
        ("--p nan", "between 0 and 1"),
        ("--covariances=a,b", "numbers with commas"),
        ("--p 0.9 --covariances=-0.5", "nearest possible covariances are -0.04"),
        ("--preset lucky", "choose from ideal-coin"),
        ("--preset streaky --p 0.4", "one source"),
        ("--together", "needs --sign-change"),
        ("--seed -1", "--seed"),
    ],
)
def test_bad_options_get_one_line(run_cli, options, message):
    status, out, err = run_cli("simulate", *options.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
