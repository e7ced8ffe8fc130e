"""Choosing the tosses to look at. The study page and the audit page share the choice."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import streamlit as st

from fakecoin.files import public_tosses
from fakecoin.files.export import template_csv
from fakecoin.report.reading import files_used
from fakecoin.study import thesis
from fakecoin.study.data import Study
from fakecoin.study.simulated import simulated_study
from fakecoin.ui import handoff, store
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.panels import offer
from fakecoin.ui.record.notebook import OWN
from fakecoin.ui.sitemap import PAGES
from fakecoin.ui.text import plain
from fakecoin.ui.uploads import upload_study

_SOURCES = {
    "thesis": "14 tossers' published totals",
    "simulated": "A simulated study",
    "upload": "Your files",
    "recorded": "Your recording",
    "public": "350,757 public tosses",
    "class": "Your class",
    "room": "Your study room",
}
_CODES = {"class": handoff.ROOM_PARAMETER, "room": handoff.STUDY_ROOM_PARAMETER}
"""The sources that are on offer only with a room's code, and where the address has it."""
_NO_KEY = "This browser does not hold that room's key, or the room was deleted."
_PARAMETER = "data"
_CARRIED = "chosen_study_source"
_PILLS = "study_source"


@dataclass(frozen=True)
class ChosenStudy:
    source: str
    """thesis, simulated, upload, recorded, public, class or room."""
    label: str
    """Where the tosses come from, as plain text."""
    study: Study


def choose_study(*, needs_trials: bool = False) -> ChosenStudy | None:
    """Draw the choice. None means that nothing is loaded yet, and the visitor has been told why."""
    source, code = _choose_source(needs_trials=needs_trials)
    loaders: dict[str, Callable[[], ChosenStudy | None]] = {
        "thesis": _thesis,
        "simulated": _simulated,
        "upload": _uploaded,
        "recorded": _recorded,
        "public": _public,
        "class": lambda: _class(code),
        "room": lambda: _study_room(code),
    }
    chosen = loaders[source]()
    if chosen and source != "upload":
        st.caption(plain(chosen.label))
    return chosen


def _choose_source(*, needs_trials: bool) -> tuple[str, str]:
    """The source, and its code if it is a room.

    The address decides, then the choice made on the other page, then the first on offer. The pills
    are not bound to the address, since the two pages have different defaults.
    """
    carried = st.session_state.setdefault(_CARRIED, {})
    carried |= {name: code for name in _CODES.values() if (code := st.query_params.get(name))}
    codes = {source: carried.get(name, "") for source, name in _CODES.items()}
    hidden = {"thesis": needs_trials} | {source: not code for source, code in codes.items()}
    offered = [source for source in _SOURCES if not hidden.get(source)]
    if (asked := st.query_params.get(_PARAMETER)) in offered:
        carried[_PARAMETER] = asked
    source = carried.get(_PARAMETER)
    if source not in offered:
        source = offered[0]
        st.query_params.pop(_PARAMETER, None)
    elif any(st.query_params.get(name) != value for name, value in carried.items()):
        st.query_params.update(carried)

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
    return source, codes.get(source, "")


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
    if reading := upload_study():
        return ChosenStudy("upload", files_used(reading.accounts), reading.study)
    st.caption(
        "Most layouts work as they are: a row for each trial, a row for each toss, or totals. "
        "Drop in one file for each tosser, or one for the whole study."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        offer("Download a template", template_csv, "tosses-template.csv")
        st.page_link(
            PAGES["Record"].script, label="No tosses yet? Record some", icon=":material/edit:"
        )
    return None


def _recorded() -> ChosenStudy | None:
    notebook = OWN.read()
    if not notebook.tosses:
        st.page_link(
            PAGES["Record"].script, label="No tosses yet? Record some", icon=":material/edit:"
        )
        return None
    study = store.remembered("recorded", notebook.sittings, notebook.study)
    return ChosenStudy("recorded", "Your recorded tosses", study)


def _class(code: str) -> ChosenStudy | None:
    # Imported late, so that the other sources do not wait for the database's libraries.
    from fakecoin.classroom.data import physical_tosses
    from fakecoin.ui.classroom.keyring import own_class

    if (found := own_class(code)) is None:
        st.info(_NO_KEY)
        return None
    room, entries = found
    study = store.remembered("class", entries, lambda: physical_tosses(entries))
    if not study.trials:
        st.info("Nobody in this class has tossed a coin by hand yet.")
        return None
    return ChosenStudy("class", room.label, study)


def _study_room(code: str) -> ChosenStudy | None:
    from fakecoin.ui.classroom.keyring import own_study_room

    if (owner := own_study_room(code)) is None:
        st.info(_NO_KEY)
        return None
    title, notebook = owner.brief().title, owner.notebook()
    if not notebook.tosses:
        st.info("Nobody in this study room has tossed a coin yet.")
        return None
    study = store.remembered("room", notebook.sittings, notebook.study)
    return ChosenStudy("room", f"{title} (room {owner.code})", study)


def _public() -> ChosenStudy | None:
    if not public_tosses.public_tosses_cached():
        question = st.empty()
        with question.container():
            st.markdown(
                f"The tosses of {plain(public_tosses.CREDIT)} do not come with this app. "
                "It can fetch a copy from GitHub, about 0.6 MB, and keep it for next time."
            )
            if not st.button("Download the tosses", type="primary", icon=":material/download:"):
                return None
        with heavy_job("Downloading the tosses…"):
            _fetched()
        question.empty()
    return _fetched()


@cache
def _fetched() -> ChosenStudy:
    label = f"Real tosses from {public_tosses.CREDIT}."
    return ChosenStudy("public", label, public_tosses.fetch_public_tosses())
