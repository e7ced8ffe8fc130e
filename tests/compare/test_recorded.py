import subprocess
import sys
from pathlib import Path

import pytest

from fakecoin.detect import METHODS
from fakecoin.detect.evaluation.comparison import compare, provenance
from fakecoin.detect.evaluation.recorded import (
    people_caught,
    people_caught_in_round,
    rank_among_people,
    recorded,
    survival_rank,
)
from fakecoin.detect.evaluation.results import QUANTILES
from fakecoin.files import read_sequences

UNFITTED = [method for method in METHODS if method not in ("learned", "mom", "paper")]


def test_it_holds_every_method_and_only_held_out_figures():
    assert {name: result["held_out"] for name, result in recorded()["methods"].items()} == (
        dict.fromkeys(METHODS, True)
    )
    assert recorded()["folds"] >= 5
    assert len(recorded()["sources_left_out"]) == 6


def test_the_public_data_give_the_recorded_figures_for_the_unfitted_baselines(data_dir):
    sequences = read_sequences([data_dir / "human"]).sequences
    assert provenance("", sequences)["sha256"] == recorded()["provenance"]["sha256"]
    coin_sets = [one for one in sequences if one.source in recorded()["sources_left_out"]]
    for name, result in compare(coin_sets, methods=UNFITTED)["methods"].items():
        for length, at in result["at"].items():
            assert at["roc"] == pytest.approx(
                recorded()["methods"][name]["at"][length]["roc"], abs=3e-3
            )


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_player_beats_the_people_with_more_evidence_against_them(method):
    at = recorded()["methods"][method]["at"]
    early, late = (at[flips]["evidence_quantiles"][QUANTILES.index(0.8)] for flips in ("75", "100"))
    assert rank_among_people(method, 100, late) == pytest.approx(0.2)
    assert rank_among_people(method, 80, 0.8 * early + 0.2 * late) == pytest.approx(0.2)
    assert (rank_among_people(method, 5, -99), rank_among_people(method, 5_000, 9_999)) == (1, 0)


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_people_are_caught_as_they_go_on_and_coins_rarely(method):
    shares = [people_caught(method, flips) for flips in (0, 4, 50, 100, 199, 9_999)]
    assert 0 == shares[1] < shares[2] < shares[3] < shares[4] <= shares[5]
    coins = recorded()["methods"][method]["coins_caught_by"]
    assert 0 < coins[49] < coins[199] < 0.05


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_the_games_summary_is_of_the_same_people_and_filters(method):
    """If not, run `python -m benchmarks.game_accuracy --save`."""
    for flips in (0, 20, 50, 100, 199):
        assert survival_rank(method, flips) == pytest.approx(people_caught(method, flips), abs=2e-3)
    assert survival_rank(method, 199) < survival_rank(method, 500) == survival_rank(method, 9_999)
    for flips in (50, 100, 200):
        assert people_caught(method, flips) < people_caught_in_round(method, flips) < 1


def test_vargas_rule_is_quoted_at_one_length():
    assert people_caught("varga", 104) == pytest.approx(0.33, abs=0.02)


def test_the_game_reads_it_without_heavy_libraries():
    code = (
        "import sys; from fakecoin.detect.evaluation.recorded import rank_among_people; "
        "rank_among_people('learned', 50, 0); print({'scipy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_manual_quotes_the_recorded_figures():
    manual = (Path(__file__).parents[2] / "docs" / "detectors.md").read_text(encoding="utf-8")
    for name, result in recorded()["methods"].items():
        shares = [f"{result['at'][flips]['caught']['value']:.0%}" for flips in ("50", "100", "199")]
        assert f"| `{name}` | {' | '.join(shares)} |" in manual
