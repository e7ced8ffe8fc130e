"""The classroom's addresses: ``?room=CODE`` for students and ``?teach=CODE`` for the instructor."""

from typing import Literal, NoReturn
from urllib.parse import urljoin

import streamlit as st

from fakecoin.classroom.address import phone_urls
from fakecoin.ui import store
from fakecoin.ui.sitemap import PAGES

_SECRET_MARK = "#key="  # A browser sends what follows # to no server, so no log holds it.


def go_to(screen: Literal["room", "teach"], code: str) -> None:
    st.query_params.from_dict({screen: code})


def go_to_paper(code: str) -> None:
    st.query_params.from_dict({"teach": code, "view": "paper"})


def is_at_paper() -> bool:
    return st.query_params.get("view") == "paper"


def go_to_entrance() -> None:
    st.query_params.clear()


def open_screen(screen: Literal["room", "teach"], code: str) -> NoReturn:
    """Like ``go_to``, from another page."""
    store.go_to(f"./{PAGES['Classroom'].address}?{screen}={code}")


def classroom_url() -> str:
    """As this browser reaches it, from any page."""
    return urljoin(st.context.url or "", PAGES["Classroom"].address)


def urls_for_phones(url: str = "") -> list[str]:
    """For the page at ``url``, or else this one."""
    return phone_urls(url or st.context.url or "", st.get_option("server.address"))


def page_url() -> str:
    """This page's address, as other devices are likeliest to reach it."""
    return next(iter(urls_for_phones()), st.context.url or "")


def secret_link(code: str, secret: str) -> str:
    return f"{page_url()}?teach={code}{_SECRET_MARK}{secret}"


def personal_link(code: str, token: str) -> str:
    return f"{page_url()}?room={code}{_SECRET_MARK}{token}"


def secret_in(link: str) -> str:
    return link.strip().rpartition(_SECRET_MARK)[2]
