"""Choosing the tosses to look at. The study page and the audit page share the choice."""

import secrets
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import streamlit as st

from fakecoin.files import public_tosses
from fakecoin.files.export import template_csv
from fakecoin.study import thesis
from fakecoin.study.data import Study
from fakecoin.study.simulated import simulated_study
from fakecoin.ui import handoff
from fakecoin.ui.frame import PAGES
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_study

_SOURCES = {
    "thesis": "The thesis's totals",
    "simulated": "A simulated study",
    "upload": "Your files",
    "public": "350,757 public tosses",
    "sent": "From another page",
}
_PARAMETER = "data"
_CARRIED = "chosen_study_source"
_PILLS = "study_source"

_keys: WeakKeyDictionary[Study, str] = WeakKeyDictionary()


@dataclass(frozen=True)
class ChosenStudy:
    source: str
    """thesis, simulated, upload, public or sent."""
    label: str
    """Where the tosses come from, as plain text."""
    study: Study

    @property
    def key(self) -> str:
        """For caches: it changes when the study does, and no other visitor's upload has it."""
        return _keys.setdefault(self.study, secrets.token_hex())


def choose_study(*, needs_trials: bool = False) -> ChosenStudy | None:
    """Draw the choice. None means that nothing is loaded yet, and the visitor has been told why."""
    sent = handoff.sent_study()
    hidden = {"thesis": needs_trials, "sent": sent is None}
    source = _choose_source([source for source in _SOURCES if not hidden.get(source)])
    if source == "upload":
        return _uploaded()
    if source == "public":
        chosen = _public()
    elif source == "sent" and sent:
        chosen = ChosenStudy(source, sent.label, sent.study)
    else:
        chosen = _thesis() if source == "thesis" else _simulated()
    if chosen:
        st.caption(plain(chosen.label))
    return chosen


def _choose_source(offered: list[str]) -> str:
    """The address decides, then the choice made on the other page, then the first on offer.

    The pills are not bound to the address, since the two pages have different defaults.
    """
    asked = st.query_params.get(_PARAMETER)
    if asked in offered:
        st.session_state[_CARRIED] = asked
    elif asked == "sent":
        st.info("The tosses sent from another page are gone, as they last only for one visit.")
    source = str(st.session_state.get(_CARRIED))
    if source not in offered:
        source = offered[0]
        st.query_params.pop(_PARAMETER, None)
    elif asked != source:
        st.query_params[_PARAMETER] = source

    def remember() -> None:
        st.query_params[_PARAMETER] = st.session_state[_PILLS]

    st.session_state[_PILLS] = source
    st.pills(
        "Tosses",
        offered,
        format_func=_SOURCES.__getitem__,
        required=True,
        key=_PILLS,
        on_change=remember,
        label_visibility="collapsed",
        wrap=True,
    )
    return source


@cache
def _thesis() -> ChosenStudy:
    label = (
        f"Totals per tosser from {thesis.CREDIT}. Counts are worked back from its rounded rates."
    )
    return ChosenStudy("thesis", label, thesis.published_totals())


@cache
def _simulated() -> ChosenStudy:
    label = (
        "Simulated tosses, with faults planted for the audit to find. Nobody tossed these coins."
    )
    return ChosenStudy("simulated", label, simulated_study().study)


def _uploaded() -> ChosenStudy | None:
    study = upload_study()
    if study is not None:
        return ChosenStudy("upload", "Uploaded files.", study)
    st.caption(
        "Most layouts work as they are: a row for each trial, a row for each toss, or totals. "
        "Drop in one file for each tosser, or one for the whole study."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download a template",
            template_csv,
            "tosses-template.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
        )
        st.page_link(PAGES["Record"], label="No tosses yet? Record some", icon=":material/edit:")
    return None


def _public() -> ChosenStudy | None:
    if not public_tosses.public_tosses_cached():
        offer = st.empty()
        with offer.container():
            st.markdown(
                f"The tosses of {plain(public_tosses.CREDIT)} do not come with this app. "
                "It can fetch a copy from GitHub, about 0.6 MB, and keep it for next time."
            )
            if not st.button("Download the tosses", type="primary", icon=":material/download:"):
                return None
        with heavy_job("Downloading the tosses…"):
            _fetched()
        offer.empty()
    return _fetched()


@cache
def _fetched() -> ChosenStudy:
    label = f"Real tosses from {public_tosses.CREDIT}."
    return ChosenStudy("public", label, public_tosses.fetch_public_tosses())
