"""`import fakecoin as fc`, as a notebook uses it."""

import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fakecoin as fc
from fakecoin.detect.evaluation.comparison import compare
from fakecoin.report import audit_figures, comparison_panels
from fakecoin.report.study import panels
from fakecoin.study.simulated import simulated_study

SAMPLES = Path(__file__).parent / "samples"
FAKE, REAL = "HTHHTHTTHT" * 5, "HHHHTHTTTTTHTHHTHHHTTHTTTHHHHHHTHTTHTTTTHHTHTHHHTT"


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_importing_loads_nothing_and_judging_little():
    assert "numpy" not in loaded_by("import fakecoin")
    assert not {"pandas", "plotly"} & loaded_by("import fakecoin; fakecoin.judge('HTTH')")


def test_nothing_but_ui_loads_streamlit():
    modules = [
        module.name
        for module in pkgutil.walk_packages(fc.__path__, "fakecoin.")
        if not module.name.startswith(("fakecoin.ui", "fakecoin.cli.app", "fakecoin.__main__"))
        and "migrations" not in module.name
    ]
    loaded = loaded_by(f"import {', '.join(modules)}")
    assert "fakecoin.report.study.document" in loaded
    assert "streamlit" not in loaded


def test_every_name_loads_and_no_subpackage_can_replace_one():
    assert all(getattr(fc, name) for name in dir(fc))
    assert not {module.name for module in pkgutil.iter_modules(fc.__path__)} & set(fc.__all__)


def test_one_sequence_is_the_same_in_any_form(tmp_path):
    (path := tmp_path / "mine.txt").write_text(FAKE)
    bits = [letter == "H" for letter in FAKE]
    forms = [list(FAKE), bits, np.array(bits), pd.Series(list(FAKE)), path, str(path)]
    expected = vars(fc.get_detector().judge(FAKE))
    for form in [*forms, pd.DataFrame({"flips": [FAKE]})]:
        assert vars(fc.judge(form)) == expected
        assert fc.trace(form).p_faker[-1] == pytest.approx(expected["p_faker"])
        assert repr(fc.tells(form)) == repr(fc.tells(FAKE))
        assert fc.score(form)["p_faker"].tolist() == [expected["p_faker"]]


def test_a_column_of_single_flips_is_one_sequence_to_judge():
    assert fc.judge(pd.DataFrame({"flips": list(FAKE)})) == fc.judge(FAKE)


def test_many_sequences_are_the_same_in_any_form(tmp_path):
    (path := tmp_path / "two.csv").write_text(f"id,flips\nA,{FAKE}\nB,{REAL}\n")
    array = np.array([fc.parse_flips(FAKE), fc.parse_flips(REAL)])
    forms = [[FAKE, list(REAL)], {"A": FAKE, "B": REAL}, array, pd.Series([FAKE, REAL]), [path]]
    for form in [*forms, f"{FAKE}\n{REAL}", pd.DataFrame({"sequence": [FAKE, REAL]})]:
        assert fc.score(form)["verdict"].tolist() == ["fake", "real"]
        assert fc.measure(form)["longest_run"].tolist() == [2, 6]
        assert fc.compare(form, "runs-test")["people"]["50"] == 2
    assert (
        compare([FAKE], methods=["varga"])["methods"]["varga"]["at"]["50"]["caught"]["value"] == 1
    )


@pytest.fixture
def frame():
    columns = {
        "group": pd.Categorical(["<b>", "x", None, "x", "x"]),
        "flips": [FAKE, "HT", None, list(REAL), ""],
        "length": pd.array([170, None, 165, 180, 175], dtype="Int32"),
        7: pd.to_datetime(["2024-03-01"] * 5),
    }
    return pd.DataFrame(columns, index=pd.Index([9, 3, 3, 1, 0], name="row"))


@pytest.mark.parametrize("function", [fc.score, fc.measure])
def test_a_frame_keeps_its_index_order_columns_and_types(function, frame):
    before = frame.copy()
    table = function(frame)
    pd.testing.assert_frame_equal(table.iloc[:, :4], before)
    pd.testing.assert_frame_equal(frame, before)
    assert table["verdict"].tolist() == ["fake", "too short", "too short", "real", "too short"]
    assert table["length_fakecoin"].tolist() == [50, 2, 0, 50, 0]
    assert function(frame[:0]).columns.equals(table.columns)


def test_a_round_catches_where_the_command_does(run_cli, tmp_path):
    texts = list(map(fc.to_text, fc.get_detector().sample(60, 20, rng=0)))
    (file := tmp_path / "people.txt").write_text("\n".join(texts))
    printed = json.loads(run_cli("score", file, "--round", "--json")[1])
    plain, in_round = (fc.score(texts, round=wanted)["caught_at"] for wanted in (False, True))
    assert in_round.fillna(0).tolist() == [one["caught_at"] or 0 for one in printed]
    assert in_round.count() > plain.count()


def test_remembering_tells_on_a_second_run_of_the_same_person_only():
    frame = pd.DataFrame({"participant": [1, 2, 1, None], "flips": [REAL] * 4})
    first, other, again, nobody = fc.score(frame, remember=True)["log_bayes_factor"]
    assert again > first + 0.1
    assert [other, nobody] == pytest.approx([first, first])


def test_a_files_own_columns_are_kept_and_plain_numbers_are_numbers(tmp_path):
    (path := tmp_path / "a.csv").write_text(f"id,age,room,flips\nA,19,007,{FAKE}\nB,,12,{REAL}\n")
    table = fc.measure(path)
    assert table["room"].tolist() == ["007", "12"]
    assert (table["age"].sum(), table["switch_rate"][0]) == (19, 39 / 49)


def test_a_plot_is_split_by_any_column_and_keeps_names_as_text(frame):
    figure = fc.plot(fc.measure(frame), "switch_rate", by="group")
    assert figure.layout.yaxis.ticktext == ("&lt;b&gt; (1)", "(not given) (1)", "x (3)")
    fakes = next(points for points in figure.data if points.name == "caught")
    assert (list(fakes.x), round(fakes.y[0])) == ([39 / 49], 0)
    assert figure.layout.shapes[0].name == "a coin, in 50 flips"
    assert all(
        fc.plot(fc.score(frame), by=column).data for column in ("group", "flips", "length", 7)
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fc.judge("HTX"), "character 3"),
        (lambda: fc.judge([FAKE, REAL]), "item 1"),
        (lambda: fc.judge(None), "not None"),
        (lambda: fc.judge(np.zeros((2, 9))), "one sequence"),
        (lambda: fc.judge(pd.DataFrame({"flips": [FAKE, REAL]})), "use score"),
        (lambda: fc.trace(FAKE, "varga"), "no odds"),
        (lambda: fc.score(None), "not None"),
        (lambda: fc.compare([FAKE], []), "at least one method"),
        (lambda: fc.score("absent.csv"), "absent.csv"),
        (lambda: fc.score([FAKE, "HTX"]), "Sequence 2"),
        (lambda: fc.score(pd.DataFrame({"flips": ["HT", "H?"]}, ["A", "B"])), "Row 'B'"),
        (lambda: fc.score(pd.DataFrame({"flips": [101]})), "dtype=str"),
        (lambda: fc.plot(fc.score(FAKE), "switch_rate"), "choose from p_faker"),
        (lambda: fc.plot(fc.score(FAKE), by="age"), "no column 'age'"),
        (lambda: fc.analyse(SAMPLES / "counts.csv").plot("tails"), "same_side"),
        (lambda: fc.analyse(SAMPLES / "counts.csv", priors="published"), "take Priors"),
        (lambda: fc.analyse(SAMPLES / "counts.csv", leave_out=["A"]), "left_out"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(fc.InputError, match=message):
        call()


@pytest.mark.filterwarnings("ignore:.*Failed tosses")
@pytest.mark.parametrize("name", ["trials.csv", "counts.csv"])
def test_a_study_goes_through_a_frame_unchanged(name):
    reading = fc.read_study(SAMPLES / name)
    again = fc.analyse(reading.to_frame())
    pd.testing.assert_frame_equal(again.to_frame(), fc.analyse(reading).to_frame())


def test_a_skipped_file_is_a_warning():
    with pytest.warns(UserWarning, match="other-letters.csv: Skipped") as caught:
        fc.read_study([SAMPLES / "counts.csv", SAMPLES / "other-letters.csv"])
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore:DataFrame. Failed tosses")
def test_results_print_briefly_become_frames_and_draw_the_pages_figures():
    study = simulated_study().study
    reading = fc.read_study(pd.read_csv(SAMPLES / "trials.csv"))
    analysis, audit = fc.analyse(reading), fc.audit(study)
    comparison = fc.compare([FAKE, REAL], ["learned", "varga"])
    one = [fc.judge(FAKE), fc.trace(FAKE * 100), fc.tells(FAKE)]
    for result in [*one, reading, analysis, audit, comparison]:
        assert len(repr(result)) < 1_600
        assert len(repr(result).splitlines()) <= 8
        assert len(result.to_frame())
    assert "Tosser C" in repr(audit)
    assert len(reading.to_frame()) == analysis.to_frame()["Tosses"].sum() == 160
    assert json.loads(json.dumps(comparison)) == comparison
    assert analysis.plot() == panels.rates(analysis, "same_side", "tossers").figure
    assert audit.plot() == audit_figures.tossers_chart(audit.screenings)
    for chart, panel in comparison_panels.CHARTS.items():
        assert comparison.plot(chart) == panel(comparison, "50", ["learned", "varga"]).figure
    assert fc.trace(FAKE).plot().data[0].y[-1] == pytest.approx(fc.judge(FAKE).p_faker)


def test_one_name_to_leave_out_is_a_name_and_not_its_letters():
    counts = pd.DataFrame({"tosser": ["A", "B", "AB"], "same_side": 50, "tosses": 100})
    assert fc.analyse(counts, left_out="AB").to_frame()["Tosser"].tolist() == ["A", "B"]
