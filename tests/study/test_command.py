import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from fakecoin.files.export import study_to_csv
from fakecoin.study.data import Study
from tests.study.studies import trial
from tests.study.worlds import World

SAMPLES = Path(__file__).parent.parent / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
COUNTS = SAMPLES / "counts.csv"


@pytest.fixture
def tosses(run_cli):
    def run(*arguments):
        status, output, _ = run_cli("tosses", *arguments, "--json")
        assert status == 0
        return json.loads(output)

    return run


@pytest.mark.parametrize(
    "name", ["trials.csv", "counts.csv", "no-start-side.csv", "upper-case-unknown-start.csv"]
)
def test_json_has_the_samples_counts(tosses, name):
    result = tosses(SAMPLES / name)
    result["tosser_count"] = len(result["tossers"])
    expected = {key: value for key, value in EXPECTED[name].items() if key != "note"}
    assert {key: result[key] for key in expected} == expected
    assert sum(tosser["tosses"] for tosser in result["tossers"]) == result["tosses"]
    for outcome in "same_side", "heads":
        assert (result["log_inclusion_bayes_factors"][outcome] is None) == (result[outcome] is None)


def test_the_thesis_preset_adds_its_models(tosses):
    assert "log_evidence" not in tosses(COUNTS)
    logs = tosses(COUNTS, "--preset", "thesis")["log_evidence"]
    assert list(logs) == ["null", "simple", "tossers", "coins", "both"]
    assert logs["null"] == pytest.approx(-1039.72, abs=0.01)  # 1,500 log 2
    unknown = tosses(SAMPLES / "no-start-side.csv", "--preset", "thesis")["log_evidence"]
    assert set(unknown.values()) == {None}


def test_the_published_preset_is_the_first_releases_analysis(tosses):
    released = {"same_side": 0.5836, "heads": None, "tossers": -0.0216, "coins": None}
    for preset in "published", "follow-up":
        logs = tosses(COUNTS, "--preset", preset)["log_inclusion_bayes_factors"]
        assert logs == pytest.approx(released, abs=0.001)


def test_the_binomial_tests_are_scipys(tosses):
    result = tosses(COUNTS)
    exact = stats.binomtest(result["same_side"], result["same_side_of"])
    expected = [exact.pvalue, exact.statistic, *exact.proportion_ci()]
    assert list(result["binomial_tests"]["same_side"].values()) == pytest.approx(expected)


@pytest.mark.parametrize(
    "name", ["trials.csv", "counts.csv", "no-start-side.csv", "upper-case-unknown-start.csv"]
)
def test_the_export_has_a_row_a_toss_and_reads_back(tosses, tmp_path, name):
    export = tmp_path / "long.csv"
    result, again = tosses(SAMPLES / name, "--export", export), tosses(export)
    for key in "tosses", "same_side", "heads", "tossers", "coins", "log_inclusion_bayes_factors":
        assert again[key] == result[key]
    frame = pd.read_csv(export)
    columns = "person coin dataset trial date toss_number start outcome same_side format_version"
    assert " ".join(frame) == columns
    assert (len(frame), frame["same_side"].sum()) == (result["tosses"], result["same_side"] or 0)
    assert (frame["outcome"] == "heads").sum() == (result["heads"] or 0)


def test_a_tosser_left_out_is_in_neither_the_audit_nor_the_export(tosses, tmp_path):
    honest = World(tossers=2, tosses_each=200).study().trials
    typed = [trial("Typist", 1, "HTHHTHTTHT" * 10)] * 3
    source, report, export = (tmp_path / name for name in ("in.csv", "out.html", "out.csv"))
    source.write_bytes(study_to_csv(Study((*honest, *typed))))

    def body(*options):
        tosses(source, "--report", report, *options)
        return report.read_text(encoding="utf-8").rpartition("<body>")[2]

    assert "Typist" in body().partition("<h2>Audit")[2].partition("<h2>Rates")[0]
    without = body("--leave-out", "Typist", "--export", export)
    assert "Typist" not in without.partition("<h2>Audit")[2].partition("<h2>Methods")[0]
    assert "400 tosses by 2 tossers with 3 coins, leaving out Typist, using fakecoin" in without
    assert "0.85 × Beta(312, 312) + 0.15 × Beta(2, 2) for the same-side rate" in without
    assert set(pd.read_csv(export)["person"]) == {"Tosser 1", "Tosser 2"}


def test_a_report_is_written_without_streamlit(tmp_path):
    arguments = ["tosses", str(COUNTS), "--report", str(tmp_path / "report.html")]
    code = f"import sys, fakecoin.cli; assert fakecoin.cli.main({arguments}) == 0"
    code += "; assert 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_a_prior_that_expects_a_large_bias_loses(tosses):
    usual, bold = (
        tosses(COUNTS, *options)["log_inclusion_bayes_factors"]["same_side"]
        for options in ([], ["--same-side-prior", "700,300"])
    )
    assert bold < -5 < -1 < usual


def test_people_get_the_verdict_before_any_table(run_cli):
    status, output, _ = run_cli("tosses", COUNTS, "--leave-out", "B-tosser")
    assert status == 0
    assert output.index("Too few tosses to tell") < output.index("Evidence for each claim")
    assert "523 of 1,000 tosses" in output


def test_one_bad_file_does_not_discard_the_others(run_cli, tmp_path):
    (tmp_path / "notes.txt").write_text("remember to buy coins")
    status, output, _ = run_cli("tosses", COUNTS, tmp_path / "notes.txt", "--json")
    result = json.loads(output)
    assert (status, result["tosses"], len(result["skipped_files"])) == (1, 1500, 1)


def test_a_report_on_totals_says_that_they_cannot_be_audited(run_cli, tmp_path):
    assert run_cli("tosses", COUNTS, "--report", tmp_path / "report.html")[0] == 0
    body = (tmp_path / "report.html").read_text(encoding="utf-8").rpartition("<body>")[2]
    assert "774 of 1,500 tosses" in body
    assert "this study has only totals" in body


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--same-side-prior", "lots"], "two numbers"),
        (["--same-side-prior", "nan,1"], "between 1 and"),
        (["--same-side-prior", "100,900"], "cut off"),
        (["--tosser-spread", "0"], "between 0.001 and"),
        (["--preset", "thesis", "--heads-prior", "1,1"], "no bias to heads"),
        (["--export", COUNTS], "exists already"),
        (["--leave-out", "Nobody"], "no tosser called"),
        (["--report", "tosses.csv"], "must end in .html"),
        (["--report", "/no/such/folder/report.html"], "Cannot write"),
    ],
)
def test_bad_options_get_one_line(run_cli, options, cause):
    status, output, errors = run_cli("tosses", COUNTS, *options)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
