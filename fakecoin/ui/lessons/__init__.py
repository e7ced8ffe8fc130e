"""The lessons, made to be projected: one idea a screen."""

from pathlib import Path

STYLE = Path(__file__).with_name("lessons.css")
SCRIPT = Path(__file__).with_name("fields.js")
