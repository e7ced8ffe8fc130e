"""The Collect page's first screen: go back to a study, join one, or open a room for one."""

from contextlib import suppress

import streamlit as st

from fakecoin.classroom import NoSuchRoomError
from fakecoin.classroom.study_room import Owner, Tosser
from fakecoin.errors import InputError
from fakecoin.ui.classroom import links
from fakecoin.ui.classroom.connection import (
    admission,
    disk_is_passing,
    visitor_address,
    waiting_for_storage,
)
from fakecoin.ui.classroom.entrance import ask_for_code
from fakecoin.ui.classroom.keyring import keep_secret, own_secrets
from fakecoin.ui.collect import membership
from fakecoin.ui.collect.owner import ask_for_brief
from fakecoin.ui.collect.tosser import offer_what_is_left
from fakecoin.ui.frame import reporting_errors
from fakecoin.ui.record.notebook import joined_studies
from fakecoin.ui.text import plain
from fakecoin.wording import counted


def entrance() -> None:
    # Read first: the browser's answer reruns the page, which would swallow a click made before it.
    membership.read_ahead()
    secrets = own_secrets()
    with st.container(), waiting_for_storage():
        admission().database.check()
        _list_joined_studies()
        _list_own_studies(secrets)
    tossers, owners = st.columns([2, 3], border=True)
    with tossers:
        st.subheader("Toss for a study", anchor=False)
        ask_for_code("in your invitation")
        st.caption("You need a coin and a name, and no account.")
    with owners, reporting_errors():
        st.subheader("Run a study", anchor=False)
        _offer_a_room()


def _offer_a_room() -> None:
    if disk_is_passing():
        raise InputError(
            "This app forgets its rooms whenever it sleeps, so it cannot keep a study for weeks. "
            "Whoever runs it can give it a PostgreSQL database."
        )
    if brief := ask_for_brief("Open a study room"):
        admission().count_new_room(visitor_address())
        owner = Owner.open_study(admission().database, brief)
        keep_secret(owner)
        links.go_to("teach", owner.code)
        st.rerun()


def _list_joined_studies() -> None:
    for code in joined_studies():
        try:
            _, brief, _ = Tosser(admission().database, code, token="").look()
        except NoSuchRoomError:
            st.markdown(f"Study **{code}**, for which you tossed, has been deleted.")
            offer_what_is_left(code)
        else:
            label = f"Carry on tossing for **{plain(brief.title)}**"
            st.button(
                label, key=f"on-{code}", type="primary", on_click=links.go_to, args=("room", code)
            )


def _list_own_studies(secrets: dict[str, str]) -> None:
    labels = {}
    for code, secret in reversed(secrets.items()):
        with suppress(NoSuchRoomError):
            owner = Owner(admission().database, code, secret)
            title, tosses = owner.brief().title, sum(one.tosses for one in owner.progress())
            labels[code] = f"**{plain(title)}** · {code} · {counted(tosses, 'toss')}"
    if labels:
        st.subheader("Your study rooms", anchor=False)
        with st.container(horizontal=True):
            for code, label in labels.items():
                st.button(label, key=f"own-{code}", on_click=links.go_to, args=("teach", code))
