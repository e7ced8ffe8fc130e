"""Keeping users' text as text on a page."""

import re


def plain(text: str) -> str:
    """Text for anything that Streamlit reads as Markdown: labels, captions, alerts, headings."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", lambda mark: "\\" + mark[0], " ".join(text.split()))
    # Links and :icons: are found after escapes are resolved; a word joiner breaks them up.
    return re.sub(r"(\\[:@]|(?<=www))(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)
