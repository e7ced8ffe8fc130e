"""Controls whose values live in the page's address, and a message when an address is damaged.

Streamlit's ``bind`` keeps the two in step, but drops a bad value in silence.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

import streamlit as st
from streamlit.errors import StreamlitAPIException

from fakecoin.ui.text import plain

Value = TypeVar("Value", int, float)
Option = TypeVar("Option")

_SHOWN_CHARACTERS = 24
_NOTICES = "damaged_link_notices"


@dataclass(frozen=True)
class Number(Generic[Value]):
    key: str
    default: Value
    low: Value
    high: Value
    step: Value

    def slider(self, label: str, **options: Any) -> Value:
        return self._draw(st.slider, label, options)

    def field(self, label: str, **options: Any) -> Value:
        return self._draw(st.number_input, label, options)

    def complaint(self, text: str) -> str | None:
        try:
            if self.low <= type(self.default)(text) <= self.high:
                return None
        except ValueError:
            pass
        kind = "whole number" if isinstance(self.default, int) else "number"
        return f"a {kind} from {self.low:,} to {self.high:,}"

    def _draw(self, widget: Any, label: str, options: dict[str, Any]) -> Value:
        limits = self.low, self.high, self.default, self.step
        value: Value = widget(label, *limits, key=self.key, bind="query-params", **options)
        return value if self.low <= value <= self.high else self.default


@dataclass(frozen=True)
class Choice(Generic[Option]):
    """The address holds the option as it is written, so renaming one breaks old links."""

    key: str
    default: Option
    options: Sequence[Option]

    def segments(self, label: str, **options: Any) -> Option:
        chosen = st.segmented_control(
            label, self.options, default=self.default, required=True, **self._bound, **options
        )
        return self.default if chosen is None else chosen

    def menu(self, label: str, **options: Any) -> Option:
        index = self.options.index(self.default)
        chosen: Option = st.selectbox(label, self.options, index, **self._bound, **options)
        return chosen

    def labelled(
        self, widget: Any, label: str, labels: Mapping[Option, str], **options: Any
    ) -> Option:
        """Pills or segments whose ``labels`` are not what the address holds, as ``bind`` needs."""
        key, asked = f"{self.key}_{label}", st.query_params.get(self.key)
        st.session_state[key] = chosen = next((one for one in labels if one == asked), self.default)
        widget(
            label,
            list(labels),
            format_func=labels.get,
            required=True,
            key=key,
            on_change=lambda: st.query_params.update({self.key: st.session_state[key]}),
            wrap=True,
            **options,
        )
        return chosen

    def complaint(self, text: str) -> str | None:
        allowed = [str(option) for option in self.options]
        return None if text in allowed else f"one of: {', '.join(allowed)}"

    @property
    def _bound(self) -> dict[str, Any]:
        return {"key": self.key, "bind": "query-params"}


Control: TypeAlias = Number[int] | Number[float] | Choice[Any]


def check_link(controls: Iterable[Control]) -> None:
    """Say which values in the visitor's link cannot be used. Call it before drawing controls."""
    notices = st.session_state.pop(_NOTICES, [])
    if not notices and (found := [notice for one in controls if (notice := _repair(one))]):
        st.session_state[_NOTICES] = found
        # The controls read the address as it was when the run began, and fail on some values.
        st.rerun()
    with st.container():
        for notice in notices:
            st.warning(plain(notice), icon=":material/link_off:")


def _repair(control: Control) -> str | None:
    """Drop the control's value from the address if it cannot be used, and say so."""
    text = st.query_params.get(control.key)
    if text is None or not (allowed := control.complaint(text)):
        return None
    try:
        del st.query_params[control.key]
    except StreamlitAPIException:  # After Back, the control is there already and owns the value.
        st.session_state[control.key] = control.default
    return (
        f"This link is damaged. “{control.key}” should be {allowed}, but is "
        f"“{text[:_SHOWN_CHARACTERS]}”. The page uses {control.default} instead."
    )
