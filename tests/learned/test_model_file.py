import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fakecoin.detect.learned import LearnedFilter
from fakecoin.detect.learned.features import blank_history, look, to_signs
from fakecoin.detect.learned.model import MAX_MODEL_BYTES, Model
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips

VERSION_1 = Path(__file__).with_name("model-v1.json")
FLIPS = "HTHHTHTTHHHTHTHTTHTTTTHHTHTHHTTHTHHTHHHHHTTHTHTHTHHTTHHTTHTTTHTH" * 4


def test_a_version_1_file_keeps_its_meaning():
    # Recorded when the format was made; a change to the features would move it.
    model = LearnedFilter.load(VERSION_1).model
    signs = np.concatenate([blank_history(1), to_signs(parse_flips(FLIPS)[None])])
    leans, _ = model.predict(look(signs).features[:, :, 0].T)
    assert leans.mean(axis=0) == pytest.approx([0.043963, 0.051395], abs=1e-6)


def test_saving_and_loading_changes_nothing(learned, tmp_path):
    learned.save(tmp_path / "model.json")
    assert LearnedFilter.load(tmp_path / "model.json").judge(FLIPS) == learned.judge(FLIPS)


def test_the_environment_replaces_the_default_model_but_not_the_shipped_one(learned, monkeypatch):
    monkeypatch.setenv("FAKECOIN_MODEL", str(VERSION_1))
    command = [sys.executable, "-m", "fakecoin", "score", FLIPS, "--json"]
    (scored,) = json.loads(subprocess.check_output(command))
    assert scored["score"] == LearnedFilter.load(VERSION_1).judge(FLIPS).score
    assert LearnedFilter().judge(FLIPS).score == learned.judge(FLIPS).score != scored["score"]


def changed(**changes):
    return json.dumps(json.loads(VERSION_1.read_text()) | changes).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a whole file"),
        (b"\x80\x04pickle", "not a whole file"),
        (b"[" * 100_000, "not a whole file"),
        (VERSION_1.read_bytes()[:500], "not a whole file"),
        (b" " * (MAX_MODEL_BYTES + 1), "larger than"),
        (changed(version=2), "only version 1"),
        (changed(hidden=[[1, 2], [3]]), "'hidden' is missing or is not a table"),
        (changed(direct=[[1, 2]]), "'direct' has the wrong size"),
        (changed(prior=[float("nan"), 1]), "'prior' holds an impossible number"),
        (changed(prior=[0.9, 0.9]), "do not add up"),
        (changed(traits=[[7] * 5] * 2), "outside 0 to 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_the_cause(tmp_path, content, message):
    path = tmp_path / "model.json"
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        LearnedFilter.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.json cannot be read"):
        LearnedFilter.load(tmp_path / "absent.json")


json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("a"), inner),
    max_leaves=6,
)


@given(st.sampled_from(sorted(json.loads(VERSION_1.read_text()))), json_values)
def test_any_value_gives_a_working_model_or_a_reason(name, value):
    try:
        model = Model.from_json(changed(**{name: value}))
    except InputError:
        return
    assert np.isfinite(LearnedFilter(model).judge(FLIPS).score)
