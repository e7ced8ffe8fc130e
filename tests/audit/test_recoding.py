import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from scipy import integrate, stats

from fakecoin.errors import InputError
from fakecoin.report.audit import describe_outcome
from fakecoin.study.audit.alignment import GAP, MAX_ALIGNED, align
from fakecoin.study.audit.error_rates import Lean, Rate, count_errors
from fakecoin.study.audit.recoding import match_recodings
from fakecoin.study.data import UNKNOWN
from tests.audit.studies import honest, startless, tossed, trial

sides = st.lists(st.integers(0, 1), max_size=30).map(lambda bits: np.array(bits, dtype=np.int8))


@given(sides, sides)
def test_the_alignment_is_a_cheapest_one_and_loses_no_toss(reported, recoded):
    fit = align(reported, recoded)
    recoded = recoded ^ fit.swapped
    cost = fit.mismatches + 3 * (fit.only_recoded + fit.only_reported)
    assert cost == Levenshtein.distance(reported.tolist(), recoded.tolist(), weights=(3, 3, 1))
    assert fit.reported[fit.reported != GAP].tolist() == reported.tolist()
    assert fit.recoded[fit.recoded != GAP].tolist() == recoded.tolist()


def test_too_long_a_recoding_is_refused():
    flips = np.zeros(MAX_ALIGNED + 1, dtype=np.int8)
    with pytest.raises(InputError, match="in parts"):
        align(flips, flips)


def test_slips_gaps_and_swapped_sides_are_told_apart(rng):
    trials = honest(rng)
    seen = 1 - trials[2].landings
    seen[[10, 50]] ^= 1
    seen[30] = UNKNOWN
    seen = np.insert(seen, 80, 1)
    errors = count_errors(match_recodings(trials, [startless("tosser 0", "03", seen)]))
    assert (errors.kept, errors.rate) == (1, Rate(2, 101))
    assert (errors.only_reported, errors.only_recoded) == (1, 1)


def test_misfits_are_set_aside_and_mix_ups_suggested(rng):
    trials = honest(rng)
    recodings = [
        startless("Tosser 0", 1, trials[1].landings),
        startless("Tosser 0", 3, tossed(rng)),
        startless("Nobody", 1, trials[10].landings),
        startless("Tosser 0", 99, tossed(rng)),
    ]
    assert [describe_outcome(recoded) for recoded in match_recodings(trials, recodings)] == [
        "set aside: it fits Tosser 0, trial 2",
        "set aside: it does not fit",
        "set aside: it fits Tosser 1, trial 1",
        "no such trial",
    ]


def test_the_data_set_tells_apart_trials_with_one_number(rng):
    trials = [replace(trial("A", 1, tossed(rng)), dataset=name) for name in ("May", "June")]
    seen = startless("A", 1, trials[1].landings)
    outcomes = match_recodings(
        trials, [replace(seen, dataset=name) for name in ("June", "May", "")]
    )
    assert [recoded.kept for recoded in outcomes] == [True, False, True]


def test_unlabelled_recodings_are_matched_by_their_tosses(rng):
    trials = honest(rng)
    (recoded,) = match_recodings(trials, [startless("", "", 1 - trials[17].landings)])
    assert (recoded.kept, recoded.reported.trial) == (True, trials[17])


def test_part_of_a_long_trial_is_located_and_a_wrong_part_does_not_fit(rng):
    long = trial("A", "", tossed(rng, 3000))
    part = long.landings[1200:1300].copy()
    part[40] ^= 1
    right, wrong = match_recodings([long], [startless("A", "", f) for f in (part, tossed(rng))])
    assert (right.reported.offset, right.alignment.mismatches, wrong.kept) == (1200, 1, False)


def test_the_interval_is_that_of_a_flat_prior():
    assert Rate(3, 200).interval == pytest.approx(stats.beta(4, 198).interval(0.95))


def test_the_bayes_factor_for_a_lean_is_the_integral_over_its_prior():
    prior = stats.beta(4 * 0.6, 4 * 0.4)
    differing, _ = integrate.quad(
        lambda share: stats.binom.pmf(14, 17, share) * prior.pdf(share), 0, 1
    )
    lean = Lean({"one": Rate(14, 600), "other": Rate(3, 400)})
    assert lean.log_bayes_factor == pytest.approx(
        math.log(differing / stats.binom.pmf(14, 17, 0.6))
    )


def test_errors_that_favour_the_same_side_are_flagged(rng):
    trials, recodings = [], []
    for true in honest(rng, 2, 6):
        keyed = true.landings.copy()
        turned = np.flatnonzero(true.same_side == 0)[::15]
        keyed[turned] ^= 1
        trials.append(trial(true.tosser, true.number, keyed))
        recodings.append(startless(true.tosser, true.number, true.landings))
    leans = count_errors(match_recodings(trials, recodings)).leans
    assert (leans["outcome"].flagged, leans["outcome"].worst) == (True, "same side")
    assert not leans["tosser"].flagged


def test_gaps_cannot_make_a_wrong_recoding_fit(rng):
    unseen = tossed(rng)
    unseen[rng.permutation(100)[:50]] = UNKNOWN
    recodings = [startless("A", 1, flips) for flips in (tossed(rng, 250), unseen)]
    assert not any(r.kept for r in match_recodings([trial("A", 1, tossed(rng))], recodings))


def test_a_whole_long_trial_is_told_from_its_tossers_other_one(rng):
    trials = [trial("A", "", tossed(rng, 1000)) for _ in range(2)]
    (recoded,) = match_recodings(trials, [startless("A", "", trials[1].landings)])
    assert (recoded.kept, len(recoded.alignment)) == (True, 1000)
