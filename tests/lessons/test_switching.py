import json
from dataclasses import asdict

import numpy as np
import pytest

from fakecoin.flips import NamedSequence, parse_flips
from fakecoin.lessons.switching import peoples_switching, summarise_switching
from fakecoin.simulate import IdealCoin


def named(rows):
    return [NamedSequence(str(number), flips) for number, flips in enumerate(rows)]


def test_counts_by_hand():
    # The last flip of each is followed by nothing, and a real coin is no person.
    sequences = named([parse_flips("HHHTH"), parse_flips("TTHH")])
    summary = summarise_switching([*sequences, NamedSequence("coin", parse_flips("HT"), False)])
    assert (summary.people, summary.runs) == (2, [4, 2, 1, 0, 0, 0])
    assert summary.rates == [0.25, 0.5, 1, None, None, None]


def test_a_fair_coin_shows_no_fallacy_even_in_short_sequences():
    summary = summarise_switching(named(IdealCoin().sample(20, 4000, rng=0)))
    assert summary.rates == pytest.approx([0.5] * 6, abs=0.03)
    assert summary.margins == pytest.approx(1.96 * 0.5 / np.sqrt(summary.runs), rel=0.1)


def test_the_command_prints_a_table(run_cli, tmp_path):
    (tmp_path / "class.txt").write_text("HTHTHTHTHT\nHHTTHHTTHH\n")
    status, out, _ = run_cli("switches", tmp_path / "class.txt")
    assert status == 0
    assert "64.3%" in out  # 9 of the 14 runs of one end at once.


def test_the_shipped_summary_is_what_the_command_writes(run_cli, data_dir):
    shipped = peoples_switching()
    files = [data_dir / "human" / f"{source}.csv" for source in shipped.sources]
    _, out, _ = run_cli("switches", *files, "--credit", shipped.credit, "--json")
    assert json.loads(out) == asdict(shipped) | {"skipped_files": []}
