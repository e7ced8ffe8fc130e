"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(doc, language):
    return re.findall(rf"^```{language}\n(.*?)^```", doc.read_text("utf-8"), re.M | re.S)


def docs_with(language):
    return [pytest.param(doc, id=doc.name) for doc in DOCS if blocks(doc, language)]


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


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_within_the_project_lead_somewhere(doc):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", doc.read_text("utf-8")):
        assert (doc.parent / target).exists(), target
