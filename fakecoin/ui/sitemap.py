"""The app's pages, for the navigation, for links between them and for a shared link's preview."""

from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True)
class Page:
    script: str
    question: str
    """The heading of a link's preview."""
    summary: str
    opens_on_a_chart: bool = False
    """Then a visitor who comes by its address starts fetching Plotly before the page has run."""

    @property
    def address(self) -> str:
        """Relative to the app's own.

        >>> PAGES["Play"].address, PAGES["Toss study"].address
        ('', 'study')
        """
        return PurePosixPath(self.script).stem if self.script.startswith("pages/") else ""


PAGES = {
    "Play": Page(
        "streamlit_app.py",
        "Can you fake a coin?",
        "Type heads and tails, and watch a filter decide on every key whether you are a coin.",
    ),
    "Compare": Page(
        "pages/compare.py",
        "Which detector catches most?",
        "Judge your own sequences of flips, and see how each detector does on real people.",
        opens_on_a_chart=True,
    ),
    "Simulator": Page(
        "pages/simulator.py",
        "Build a faker",
        "Choose a chance of heads and some habits, and see which detectors notice.",
    ),
    "Filter": Page(
        "pages/filter.py",
        "How does a particle filter work?",
        "Watch a thousand particles predict, weigh and resample as they follow a faker.",
        opens_on_a_chart=True,
    ),
    "Lessons": Page(
        "pages/lessons.py",
        "What does a real coin look like?",
        "Short lessons on runs, patterns and evidence, to play alone or to project.",
    ),
    "Classroom": Page(
        "pages/classroom.py",
        "Real or fake, with a whole class",
        "Half the class tosses a coin and half make their flips up. Can the detector tell who?",
    ),
    "Toss study": Page(
        "pages/study.py",
        "Does a coin land on the side it started?",
        "Weigh the evidence for the same-side bias in published tosses, or in your own.",
        opens_on_a_chart=True,
    ),
    "Record": Page(
        "pages/record.py",
        "Record real tosses",
        "Key in a coin's tosses as you go, ready for analysis.",
    ),
    "Collect": Page(
        "pages/collect.py",
        "Toss a coin for a study",
        "Join by a code and toss when it suits you. The study's owner gets every toss.",
    ),
    "Audit": Page(
        "pages/audit.py",
        "Can these tosses be trusted?",
        "Check a study for made-up trials, copies and keying errors.",
    ),
}
GROUPS = {
    "Play": ["Play"],
    "Learn": ["Lessons", "Simulator", "Filter", "Compare"],
    "Classroom": ["Classroom"],
    "Tosses": ["Toss study", "Record", "Collect", "Audit"],
}
"""The navigation. A group opens on its first page, and then lists them all."""


def tab_title(name: str) -> str:
    return f"{name} · fakecoin"
