import json

import numpy as np
import pytest

from fakecoin import reproduce
from fakecoin.detect.paper import PaperFilter
from fakecoin.flips import to_text
from fakecoin.reproduce import counter_example, simulation_errors, within_bounds
from fakecoin.simulate import Correlated

# Section 3.2 of the paper.
PAPER_WITHIN_BOUNDS = {2: 1, 3: 0.876, 4: 0.858, 5: 0.903, 6: 0.964, 7: 0.995, 8: 0.9999}


@pytest.fixture
def few_trials(monkeypatch):
    monkeypatch.setattr(reproduce, "BOUNDS_TRIALS", 1000)
    monkeypatch.setattr(reproduce, "ERROR_TRIALS", {2: 50, 5: 30})


def test_the_counter_example():
    ours = [figure.ours for figure in counter_example().values()]
    assert ours == pytest.approx([0.66, -0.2724, 0.17504, 1.02318], abs=5e-6)


@pytest.mark.parametrize(("variables", "share"), PAPER_WITHIN_BOUNDS.items())
def test_the_bounds_table(variables, share):
    figure = within_bounds(variables, trials=60_000, rng=np.random.default_rng(0))
    assert figure.ours == pytest.approx(share, abs=0.005)
    assert figure.agrees


def test_the_error_at_five_lags_falls_like_one_over_the_flips_unlike_the_papers():
    figures = simulation_errors(5, trials=300, rng=np.random.default_rng(0))
    # A covariance of nearly independent ±1 flips has a variance near 1 / flips.
    assert [flips * row.ours for flips, row in figures.items()] == pytest.approx([1] * 4, abs=0.3)
    assert not any(row.agrees for row in figures.values())


@pytest.mark.usefixtures("few_trials")
def test_the_command_prints_json_for_scripts_and_differences_for_people(run_cli):
    status, out, _ = run_cli("reproduce", "--json")
    result = json.loads(out)
    assert status == 0
    assert result["counter_example"] == pytest.approx(1.02318, abs=5e-6)
    assert result["within_bounds"]["3"] == pytest.approx(0.876, abs=0.04)
    assert result["compared"]["errors"]["5"]["100"]["agrees"] is False
    assert "differ by more than chance explains" in run_cli("reproduce")[1]


@pytest.mark.usefixtures("few_trials")
def test_the_filters_table_runs_on_a_file(run_cli, tmp_path):
    path = tmp_path / "people.txt"
    path.write_text("\n".join(map(to_text, Correlated(0.5, [-0.4]).sample(200, 20, rng=0))))
    status, out, _ = run_cli("reproduce", "--people", path, "--max-particles", 200, "--json")
    rows = json.loads(out)["filter"]
    assert (status, [(row["lags"], row["particles"]) for row in rows]) == (
        0,
        [(1, 200), (3, 200), (5, 200)],
    )
    # One lag is these fakers' true model; with more, 200 particles only have to beat a guess.
    assert rows[0]["accuracy"] > 0.9
    assert min(row["accuracy"] for row in rows) > 0.65


def test_a_file_of_short_sequences_is_refused_before_any_work(run_cli, tmp_path):
    (tmp_path / "short.txt").write_text("HTHHTTHTHH\n")
    status, out, err = run_cli("reproduce", "--people", tmp_path / "short.txt")
    assert (status, out) == (2, "")
    assert "50 flips or more" in err


def test_the_live_experiment_errs_less_and_takes_longer_with_more_particles(monkeypatch):
    monkeypatch.setattr(reproduce, "TRIAL_SEEDS", range(2))
    monkeypatch.setattr(reproduce, "TRIAL_LAGS", (3,))
    errors, seconds = np.reshape(list(reproduce.filter_trials(PaperFilter())), (2, -1, 2)).T
    assert errors[-1].max() < 0.25 < errors[0].mean()
    assert errors[:, 0].tolist() != errors[:, 1].tolist()
    assert seconds.min() > 0
