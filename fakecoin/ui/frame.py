"""The frame around every page: navigation, title and the handling of errors.

Each page draws the navigation itself, because a first visit to a page's own address on a cold
server skips ``streamlit_app.py``, and with it any ``st.navigation``.
"""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import streamlit as st

from fakecoin import report
from fakecoin.errors import InputError
from fakecoin.report import colours
from fakecoin.ui import store
from fakecoin.ui.sitemap import GROUPS, PAGES, tab_title
from fakecoin.ui.text import plain

_SHEETS = Path(__file__).with_name("frame.css"), Path(report.__file__).with_name("html.css")


@contextmanager
def page(name: str, title: str = "", lead: str = "", *, navigation: bool = True) -> Iterator[None]:
    """Wrap a page's body. ``name`` is its key in PAGES; ``lead`` is one line under the title."""
    st.set_page_config(page_title=tab_title(name), page_icon="🪙", layout="wide")
    st.html(f"<style>:root {{{colours.CSS_VARIABLES}}}</style>")
    add_style(*_SHEETS)
    _redraw_on_reconnect()
    store.connect(name)
    if navigation:
        _navigation(name)
    if title:
        st.title(title, anchor=False)
    if lead:
        st.markdown(lead)
    with reporting_errors():
        yield


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Show an error as a message in place. A fragment needs its own: it reruns without the page."""
    try:
        yield
    except InputError as error:
        st.error(plain(str(error)))
    except Exception:
        if os.environ.get("FAKECOIN_RAISE_ERRORS"):
            raise
        logging.getLogger(__name__).exception("A page failed")
        st.error("Something went wrong on our side. Reload the page to try again.")


def add_style(*sheets: Path) -> None:
    rules = "".join(path.read_text(encoding="utf-8") for path in sheets)
    st.html(f"<style>{rules}</style>")


def add_script(path: Path) -> None:
    """It may run more than once in a tab."""
    script = f"<script>{path.read_text(encoding='utf-8')}</script>"
    st.container(key=f"script-{path.stem}").html(script, unsafe_allow_javascript=True)


def fit_to_screen() -> None:
    """For a page that is projected. See fit.js."""
    add_script(Path(__file__).with_name("fit.js"))


def dialog_button(label: str, key: str, **options: Any) -> bool:
    """A button that opens a dialog. Pads and shortcuts ignore keys from the moment of its click."""
    return st.button(label, key=f"dialog-{key}", **options)


def _navigation(current: str) -> None:
    (group,) = (group for group, pages in GROUPS.items() if current in pages)
    with st.container(key="navigation", horizontal=True, gap=None, vertical_alignment="center"):
        st.markdown("**fakecoin**", width="content")
        _links("groups", {name: pages[0] for name, pages in GROUPS.items()}, group)
        if len(GROUPS[group]) > 1:
            _links("pages", {name: name for name in GROUPS[group]}, current)


def _links(key: str, pages: dict[str, str], current: str) -> None:
    with st.container(key=f"navigation-{key}", horizontal=True, gap=None, width="content"):
        for label, name in pages.items():
            st.page_link(PAGES[name].script, label=f"**{label}**" if label == current else label)


@st.fragment(run_every=timedelta(days=7))
def _redraw_on_reconnect() -> None:
    """A server that has restarted, or has not heard from a tab for two minutes, no longer knows the
    page's downloads. The browser asks for the page again only if it has a timer, so here is one.
    """
