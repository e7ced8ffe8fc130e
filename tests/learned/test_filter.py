import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import betaln, logsumexp

from fakecoin.detect.learned import unfitted
from fakecoin.detect.live import LOG_CAUGHT, faker_probability
from fakecoin.errors import InputError
from fakecoin.files import read_sequences
from fakecoin.flips import count_switches, parse_flips
from fakecoin.report.inside import CLASS_LABELS, drawable
from fakecoin.simulate import IdealCoin, TossedCoin

texts = st.text("HT", min_size=1, max_size=60) | st.builds(
    lambda motif, times: motif * times, st.text("HT", min_size=1, max_size=30), st.integers(1, 9)
)


def after(learned, text):
    return learned.advance(learned.start(), parse_flips(text)[None])[0]


@given(texts)
def test_typed_pasted_and_batched_flips_agree(learned, text):
    flips = parse_flips(text)
    batch = np.vstack([IdealCoin().sample(len(flips), 33, rng=0), flips])
    batched = learned.trace(batch)
    state = after(learned, text[:-20])
    for position in range(len(text[:-20]), len(text)):
        assert state.p_heads[0] == pytest.approx(batched.p_heads[-1, position], abs=1e-9)
        state = learned.step(state, flips[position : position + 1])
        assert state.log_evidence[0] == pytest.approx(batched.log_evidence[-1, position], abs=1e-9)


@given(texts)
def test_swapping_heads_and_tails_changes_nothing(learned, text):
    flips = parse_flips(text)
    trace = learned.trace(np.stack([flips, 1 - flips]))
    assert trace.log_evidence[0] == pytest.approx(trace.log_evidence[1], abs=1e-9)
    assert trace.p_heads[0] == pytest.approx(1 - trace.p_heads[1], abs=1e-9)


def test_taken_rows_carry_on_alone_and_leave_the_state_unchanged(learned):
    batch = learned.sample(31, 3, rng=0)
    state, _ = learned.advance(learned.start(3), batch[:, :-1])
    rows = np.array([2, 0, 2])
    for _ in range(2):
        stepped = learned.step(state.take(rows), batch[rows, -1])
        assert stepped.log_evidence == pytest.approx(learned.scores(batch)[rows])


def test_the_evidence_is_the_predictions_over_the_better_real_coin(learned):
    batch = np.vstack([learned.sample(300, 5, rng=1), TossedCoin(0.6).sample(300, 5, rng=1)])
    trace = learned.without_tricks().trace(batch)
    faker = np.log(2 * np.where(batch, trace.p_heads, 1 - trace.p_heads)).sum(axis=1)
    # The Beta-Bernoulli likelihood in closed form.
    switches = count_switches(batch)[:, None]
    size = unfitted.TOSSER_RATES * (1 - unfitted.TOSSER_RATES) / unfitted.TOSSER_SPREADS**2 - 1
    a, b = size * unfitted.TOSSER_RATES, size * (1 - unfitted.TOSSER_RATES)
    kinds = betaln(a + 299 - switches, b + switches) - betaln(a, b) + 299 * np.log(2)
    tosser = logsumexp(kinds, b=unfitted.TOSSER_SHARES, axis=1)
    assert (tosser > 0).any()
    assert (tosser < 0).any()
    # The first of these people switches more often than any tosser does, and so gets less credit.
    excess = trace.log_evidence[:, -1] - (faker - np.maximum(tosser, 0))
    assert switches[0] / 299 > 0.6
    assert excess[0] > 1
    assert excess[1:] == pytest.approx(0, abs=1e-8)


def test_a_fair_coin_expects_evidence_of_at_most_one(learned):
    every_sequence = np.array(list(itertools.product([0, 1], repeat=12)), dtype=np.int8)
    assert 0.9 < np.exp(learned.scores(every_sequence)).mean() <= 1


def test_few_fair_coins_are_ever_caught(learned):
    paths = learned.trace(IdealCoin().sample(300, 2000, rng=0)).log_evidence
    assert (paths.max(axis=1) >= LOG_CAUGHT).mean() <= 0.05


@pytest.mark.parametrize("same_side", [0.49, 0.51, 0.55, 0.6])
def test_a_long_honest_record_does_not_drift_to_fake(learned, same_side):
    assert learned.scores(TossedCoin(same_side).sample(20_000, rng=0))[0] < 0


@pytest.mark.parametrize("repeats", [0, 0.1, 0.3, 0.4, 0.75, 0.9, 1])
def test_no_length_makes_an_impossible_rate_of_repeats_pass_for_a_tossers(learned, repeats):
    flips = np.cumsum(np.random.default_rng(0).random(20_000) >= repeats) % 2
    halfway, end = learned.trace(flips[None].astype(np.int8)).log_evidence[0, [9_999, -1]]
    assert LOG_CAUGHT < halfway < end / 1.5


def test_real_tossers_are_seldom_accused(learned, data_dir):
    trials = read_sequences(sorted(data_dir.glob("tosses/bartos/merged-*.csv"))).sequences
    judgements = learned.judge_all(trial.flips for trial in trials)
    assert np.mean([one.caught_at is not None for one in judgements]) <= 0.05
    records = {}
    for trial in trials:
        records.setdefault(trial.participant, []).append(trial.flips)
    verdicts = [one.verdict for one in learned.judge_all(map(np.concatenate, records.values()))]
    assert len(verdicts) == 48
    assert verdicts.count("fake") <= 1


def test_any_motif_of_up_to_40_flips_is_caught_by_200(learned):
    motifs = [row for size in range(1, 41) for row in IdealCoin().sample(size, 20, rng=size)]
    # Every pattern of up to 5 flips goes both ways equally often in this de Bruijn sequence.
    motifs += [parse_flips("00000100011001010011101011011111"), parse_flips("H" * 39 + "T")]
    motifs += [parse_flips("H" * 20 + "T" * 20), parse_flips("HT" * 19 + "H")]
    assert learned.scores(np.stack([np.resize(motif, 200) for motif in motifs])).min() > 30


def test_a_faint_bias_is_caught_in_a_long_sequence(learned):
    assert learned.judge(np.random.default_rng(0).random(40_000) < 0.525).verdict == "fake"


def test_faking_is_noticed_after_a_long_honest_stretch(learned):
    flips = np.append(IdealCoin().sample(20_000, rng=0), parse_flips("HHT" * 60))
    assert learned.judge(flips).verdict == "fake"


def test_no_flips_give_no_evidence(learned):
    assert [one.score for one in learned.judge_all(["", "H"])] == pytest.approx([0, 0])


@pytest.mark.parametrize("text", ["", "H", "HTHHTTHTHTTTHHTH", "HT" * 300, "H" * 300])
def test_the_inside_view_is_a_posterior(learned, text):
    state = after(learned, text)
    inside = learned.inside(state)
    assert sum(inside.classes.values()) == pytest.approx(1)
    assert 1 - inside.classes["coin"] == pytest.approx(faker_probability(state.log_evidence[0]))
    assert all(0 < rate < 1 for rate in inside.estimates.values())


@pytest.mark.parametrize(
    ("text", "gauge", "low", "high"),
    [
        ("HT" * 50, "Keeps a zigzag going", 0.9, 1),
        ("HHTT" * 25, "Switches after two alike", 0.85, 1),
        ("HHHTTT" * 17, "Switches after two alike", 0, 0.2),
        ("HHHTTT" * 17, "Switches after three or more", 0.8, 1),
        ("H" * 100, "Switches sides", 0, 0.1),
    ],
)
def test_the_gauges_show_a_plain_habit(learned, text, gauge, low, high):
    gauges = drawable(learned.inside(after(learned, text)))["gauges"]
    assert low < {one["label"]: one["value"] for one in gauges}[gauge] < high


@pytest.mark.parametrize(
    ("text", "name"), [("HT" * 15, "Falls into zigzags"), ("H" * 30, "Makes long streaks")]
)
def test_the_likeliest_type_is_named_for_the_habit(learned, text, name):
    classes = learned.inside(after(learned, text)).classes
    assert CLASS_LABELS[max(classes, key=classes.get)] == name


def test_samples_follow_the_filters_own_predictions(learned):
    batch = learned.sample(100, 400, rng=0)
    assert np.array_equal(batch, learned.sample(100, 400, rng=0))
    p_heads = learned.trace(batch).p_heads
    for low in (0.1, 0.3, 0.5, 0.7):
        band = (low < p_heads) & (p_heads <= low + 0.2)
        assert batch[band].mean() == pytest.approx(p_heads[band].mean(), abs=0.025)


def test_an_oversized_sample_is_refused(learned):
    with pytest.raises(InputError, match="number of flips"):
        learned.sample(10**6)
