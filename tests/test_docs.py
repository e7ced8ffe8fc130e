"""The manual's examples run, as do those of the first release, and its links lead somewhere."""

import csv
import doctest
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from fakecoin import to_text
from fakecoin.simulate import PRESETS

ROOT = Path(__file__).parent.parent
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted((ROOT / "tests" / "released_manual").glob("*.md"))
"""The examples of version 0.1.0, letter for letter. Users' programs follow them: never edit one."""


def blocks(doc, language):
    return re.findall(rf"^```{language}\n(.*?)^```", doc.read_text("utf-8"), re.M | re.S)


def docs_with(language, docs=(*DOCS, *RELEASED)):
    found = [doc for doc in docs if blocks(doc, language)]
    return [pytest.param(doc, id=doc.relative_to(ROOT).as_posix()) for doc in found]


@pytest.fixture
def _among_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "samples", tmp_path / "samples"))


@pytest.mark.usefixtures("_among_samples")
@pytest.mark.parametrize("doc", docs_with("python"))
def test_python_examples_run(doc):
    names = {}
    for block in blocks(doc, "python"):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, doc.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        else:
            exec(block, names)


@pytest.mark.usefixtures("_among_samples")
@pytest.mark.parametrize("doc", docs_with("console"))
def test_commands_print_what_is_shown(doc, run_cli):
    for block in blocks(doc, "console"):
        for command, shown in re.findall(r"^\$ fakecoin (.*)\n((?:(?!\$).*\n)*)", block, re.M):
            status, out, err = run_cli(*shlex.split(command))
            assert status == 0, err
            assert not shown or doctest.OutputChecker().check_output(shown, out, doctest.ELLIPSIS)


@pytest.fixture
def _with_a_users_files(_among_samples, monkeypatch):
    for folder in "tosses", "data/human", "fakecoin/detect/learned":
        Path(folder).mkdir(parents=True)
    shutil.copy("trials.csv", "tosses")
    fakes = "\n".join(map(to_text, PRESETS["switches-too-often"].source.sample(60, 6, rng=0)))
    for name in "class.csv", "next-year.csv", "data/human/study.csv":
        Path(name).write_text(fakes)
    monkeypatch.setenv("FAKECOIN_DATA", "data")


def fill_in(sheet):
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    with sheet.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"sequence": "hhtht" * 4} for row in rows)


@pytest.mark.usefixtures("_with_a_users_files")
@pytest.mark.parametrize("doc", docs_with("sh", RELEASED))
def test_released_shell_examples_run(doc, run_cli):
    # Starting the app, the one line that is left out, is tested in test_launch.py.
    for command in re.findall(r"^fakecoin (.*)", "".join(blocks(doc, "sh")), re.M):
        status, _, err = run_cli(*shlex.split(os.path.expandvars(command), comments=True))
        assert status == 0, err
        if "--to-recode" in command:
            fill_in(Path("sheet.csv"))


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_within_the_project_lead_somewhere(doc):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", doc.read_text("utf-8")):
        assert (doc.parent / target).exists(), target
