from streamlit.testing.v1 import AppTest

from fakecoin.ui.handoff import SentStudy
from tests.files.test_public_tosses import mirror  # noqa: F401 (a fixture)
from tests.study.studies import same_side_study


def chooser():
    import streamlit as st

    from fakecoin.ui.frame import reporting_errors
    from fakecoin.ui.study.chooser import choose_study

    with reporting_errors():
        st.session_state["chosen"] = None
        st.session_state["chosen"] = choose_study(needs_trials="audit" in st.session_state)


def opened(data=None, **state):
    app = AppTest.from_function(chooser, default_timeout=60)
    for key, value in state.items():
        app.session_state[key] = value
    if data:
        app.query_params["data"] = data
    return app.run()


def test_each_page_opens_on_tosses_that_it_can_use():
    assert opened().session_state["chosen"].source == "thesis"
    assert opened("nonsense").session_state["chosen"].source == "thesis"
    assert opened("thesis", audit=True).session_state["chosen"].source == "simulated"


def test_a_study_sent_from_another_page_has_its_own_key():
    first, second = (
        opened("sent", sent_study=SentStudy("Recorded", same_side_study((hits, 10))))
        for hits in (4, 6)
    )
    chosen = first.session_state["chosen"]
    assert (chosen.label, chosen.study.tallies[0].same_side_only) == ("Recorded", 4)
    assert chosen.key == first.run().session_state["chosen"].key
    assert chosen.key != second.session_state["chosen"].key


def test_the_public_tosses_are_fetched_only_when_asked_for(mirror, tmp_path, data_dir):  # noqa: F811
    app = opened("public")
    assert app.session_state["chosen"] is None
    assert not (tmp_path / "cache").exists()

    app.button[0].click().run()  # The mirror is still empty.
    assert "could not be downloaded" in app.error[0].value

    (tmp_path / "mirror").symlink_to(data_dir / "tosses/bartos")
    trials = app.button[0].click().run().session_state["chosen"].study.trials
    assert sum(len(trial.landings) for trial in trials) == 350_757
