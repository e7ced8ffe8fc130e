import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.files.export import study_to_csv
from fakecoin.flips import to_text
from fakecoin.report.audit import audit_json, describe_outcome
from fakecoin.report.audit_figures import error_rates_chart, tossers_chart
from fakecoin.study.audit import audit_study, findings, trials_to_recode
from fakecoin.study.data import Study
from fakecoin.study.simulated import simulated_study
from tests.audit.studies import honest, startless, trial


@pytest.fixture(scope="module")
def audit():
    simulated = simulated_study()
    return audit_study(simulated.study, simulated.recodings)


@pytest.fixture
def study_file(audit, tmp_path):
    path = tmp_path / "study.csv"
    path.write_bytes(study_to_csv(audit.study))
    return path


def test_every_planted_fault_is_found_and_nothing_else(audit):
    assert audit.fabricated == ["Tosser C", "Tosser H", "Tosser J"]
    (copy,) = audit.duplicates.found
    assert (str(copy.first), str(copy.second)) == ("Tosser B, trial 5", "Tosser E, trial 12")
    assert (copy.swapped, copy.length >= 80, audit.near_copies) == (True, True, [])
    assert (audit.errors.leans["tosser"].flagged, audit.errors.leans["tosser"].worst) == (
        True,
        "Tosser F",
    )
    set_aside = [describe_outcome(recoded) for recoded in audit.recoded if not recoded.kept]
    assert set_aside == ["set aside: it fits Tosser A, trial 8"]


def test_the_list_to_recode_is_seeded_and_favours_flagged_tossers(audit):
    def listed(seed):
        return [(str(pick.stretch), pick.why) for pick in trials_to_recode(audit, seed=seed)]

    assert listed(1) == listed(1) != listed(2)
    assert ("Tosser E, trial 12", "duplicate") in listed(1)
    assert ("Tosser H, trial 23", "looks made up") in listed(1)
    backwards = audit_study(
        Study(tuple(sorted(audit.study.trials, key=lambda t: -ord(t.tosser[-1]))))
    )
    assert [(str(p.stretch), p.why) for p in trials_to_recode(backwards, seed=1)] == listed(1)
    counts = Counter(name.split(",")[0] for name, _ in listed(1))
    assert (counts["Tosser A"], counts["Tosser D"], counts["Tosser J"]) == (2, 2, 6)


tosses = st.one_of(
    st.lists(st.integers(0, 1), min_size=1, max_size=60),
    st.builds(
        lambda motif, n: motif * n, st.lists(st.integers(0, 1), min_size=1), st.integers(1, 80)
    ),
)
labels = st.sampled_from(["", "1", "A"])
trials = st.builds(
    lambda make, *parts: make(*parts), st.sampled_from([trial, startless]), labels, labels, tosses
)


@given(st.lists(trials, min_size=1, max_size=6), st.lists(trials, max_size=3))
def test_any_trials_give_a_finite_answer(reported, recodings):
    audit = audit_study(Study(tuple(reported)), recodings)
    json.dumps(audit_json(audit), allow_nan=False)
    assert {finding.check for finding in findings(audit)} >= {
        "Made-up trials",
        "Duplicates",
        "Spread",
    }
    assert trials_to_recode(audit)
    assert all(np.isfinite(spread.histogram()[2]).all() for spread in audit.spreads)


def test_results_print_briefly(audit):
    assert repr(audit) == (
        "Audit(tossers=12, tosses=28800, fabricated=['Tosser C', 'Tosser H', 'Tosser J'], "
        "duplicates=1, near_copies=0, recoded=44)"
    )
    parts = [audit.duplicates, audit.errors, *audit.errors.leans.values()]
    parts += [*audit.screenings, *audit.spreads, *audit.copies, *audit.recoded, *findings(audit)]
    assert max(len(repr(part)) for part in [*parts, *trials_to_recode(audit)]) < 500


def test_long_names_stay_apart_on_the_charts(rng):
    trials = honest(rng, 3, 2)
    trials = [replace(t, tosser=f"Statistics 101, the Monday class, {t.tosser}") for t in trials]
    audit = audit_study(Study(tuple(trials)), trials)
    for figure in tossers_chart(audit.screenings), error_rates_chart(audit.errors):
        (trace,) = figure.data
        ticks = figure.layout.yaxis.ticktext
        assert sorted(tick[-3:] for tick in ticks[:3]) == ["r 0", "r 1", "r 2"]
        assert max(map(len, ticks)) < 25
        assert trace.hovertext[-1].startswith("Statistics 101, the Monday class, Tosser")


def test_the_findings_file_lists_every_suspect_trial(run_cli, study_file, tmp_path):
    path = tmp_path / "findings.csv"
    assert run_cli("audit", study_file, "--findings", path)[0] == 0
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    places = {(r["check"], r["tosser"], r["trial"]) for r in rows if r["flagged"] == "yes"}
    assert places >= {("Made-up trials", "Tosser C", str(number)) for number in range(1, 25)}
    assert places >= {("Duplicates", "Tosser B", "5"), ("Duplicates", "Tosser E", "12")}
    assert ("Spread", "Tosser J", "") in places


def test_command_prints_json(run_cli, study_file):
    status, out, _ = run_cli("audit", study_file, "--json")
    result = json.loads(out)
    (copy,) = result["duplicates"]
    assert (status, result["recoding"], result["skipped_files"]) == (0, None, [])
    assert result["fabricated"] == ["Tosser C", "Tosser H", "Tosser J"]
    assert (copy["first"]["tosser"], copy["second"]["trial"]) == ("Tosser B", "12")


@pytest.mark.parametrize("numbered", [True, False])
def test_the_sheet_reads_back_once_it_is_filled_in(run_cli, rng, tmp_path, numbered):
    trials = honest(rng, 3, 4) if numbered else [trial("A", "", rng.integers(2, size=1000))]
    study_file, sheet = tmp_path / "study.csv", tmp_path / "sheet.csv"
    study_file.write_bytes(study_to_csv(Study(tuple(trials))))
    assert run_cli("audit", study_file, "--to-recode", sheet)[0] == 0

    headings, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    picks = trials_to_recode(audit_study(Study(tuple(trials))))
    for row, pick in zip(rows[1:], picks[1:], strict=True):  # The first stays empty.
        row[-1] = "xu" + to_text(pick.stretch.flips).lower()[1:]
    with sheet.open("w", newline="") as file:
        csv.writer(file).writerows([headings, *rows])

    status, out, _ = run_cli("audit", study_file, "--recoded", sheet, "--json")
    recoding = json.loads(out)["recoding"]
    assert (status, recoding["kept"], recoding["mismatches"]) == (0, len(rows) - 1, 0)
    assert recoding["aligned"] == 100 * (len(rows) - 1)


@pytest.mark.parametrize(("option", "why"), [("--to-recode", "exists"), ("--findings", "inputs")])
def test_command_never_overwrites_a_sheet_or_an_input(run_cli, study_file, option, why):
    before = study_file.read_bytes()
    status, _, err = run_cli("audit", study_file, option, study_file)
    assert (status, why in err, study_file.read_bytes()) == (2, True, before)


def test_command_goes_on_past_a_bad_file(run_cli, study_file, tmp_path):
    (tmp_path / "empty.csv").touch()
    status, out, err = run_cli("audit", study_file, tmp_path / "empty.csv")
    assert (status, "empty.csv" in err) == (1, True)
    assert "Tosser E, trial 12 shares" in out
    assert "not proof" in out


def test_command_refuses_counts(run_cli):
    status, out, err = run_cli("audit", "tests/samples/counts.csv")
    assert (status, out, "only counts" in err) == (2, "", True)


def test_a_file_given_under_two_names_is_said_so_briefly(run_cli, study_file):
    again = study_file.with_name("again.csv")
    again.write_bytes(study_file.read_bytes().replace(b"Tosser L", b"Tosser M"))
    _, out, _ = run_cli("audit", study_file, again)
    assert "(again.csv, line 2) shares 100 tosses in a row with Tosser A, trial 1 (study.csv" in out
    assert out.count(" shares ") == 5
