from streamlit.testing.v1 import AppTest

from fakecoin.study.recording import Notebook, Sitting
from tests.files.test_public_tosses import mirror  # noqa: F401 (a fixture)
from tests.store import run_with_store


def chooser():
    import streamlit as st

    from fakecoin.ui.frame import reporting_errors
    from fakecoin.ui.study.chooser import choose_study

    with reporting_errors():
        st.session_state["chosen"] = None
        st.session_state["chosen"] = choose_study(needs_trials="audit" in st.session_state)


def opened(data=None, texts=(), **state):
    app = AppTest.from_function(chooser, default_timeout=60)
    for key, value in state.items():
        app.session_state[key] = value
    if data:
        app.query_params["data"] = data
    return run_with_store(app, texts)


def test_each_page_opens_on_tosses_that_it_can_use():
    assert opened().session_state["chosen"].source == "thesis"
    assert opened("nonsense").session_state["chosen"].source == "thesis"
    assert opened("thesis", audit=True).session_state["chosen"].source == "simulated"


def test_the_recording_is_followed_and_is_a_new_study_only_when_it_changes():
    notebook = Notebook((Sitting("a", "Tosser A", "", "H", "2024-03-05 10:10:00"),)).to_json()

    def chosen(flips):
        texts = {"notebook": notebook, "entry.record-a": f'{{"flips": "{flips}"}}'}
        return run_with_store(app, texts).session_state["chosen"]

    app = opened("recorded")
    first, again, later = chosen("HXT"), chosen("HXT"), chosen("HXTT")
    assert [one.study.trials[0].landings.tolist() for one in (first, later)] == [[1, 0], [1, 0, 0]]
    assert first.study is again.study is not later.study


def test_the_public_tosses_are_fetched_only_when_asked_for(mirror, tmp_path, data_dir):  # noqa: F811
    app = opened("public")
    assert app.session_state["chosen"] is None
    assert not (tmp_path / "cache").exists()

    app.button[0].click().run()  # The mirror is still empty.
    assert "could not be downloaded" in app.error[0].value

    (tmp_path / "mirror").symlink_to(data_dir / "tosses/bartos")
    trials = app.button[0].click().run().session_state["chosen"].study.trials
    assert sum(len(trial.landings) for trial in trials) == 350_757
