import os
import shutil
import subprocess
import sys
from pathlib import Path

import fakecoin

JUDGE = (
    "from fakecoin.detect import get_detector; print(get_detector({!r}).judge('HT' * 20).verdict)"
)


def run(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options).split()


def test_only_the_papers_filter_and_drifting_fakers_load_numba():
    loaded = "; print('numba' in sys.modules); "
    code = (
        "import sys, fakecoin.cli.score, fakecoin.game.opponents, fakecoin.detect.paper; "
        "from fakecoin.simulate import PRESETS; PRESETS['streaky'].source.sample(9); "
        f"{JUDGE.format('learned')}{loaded}{JUDGE.format('paper')}{loaded}"
    )
    assert run(code) == ["fake", "False", "fake", "True"]


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "fakecoin"
    uncached = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(fakecoin.__file__).parent, package, ignore=uncached)
    # A file where each folder should be stops root too, which permissions do not.
    blocked = package / "simulate" / "__pycache__"
    blocked.touch()
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(blocked))
    environment = os.environ | folders | {"PYTHONPATH": str(tmp_path)}
    assert run(JUDGE.format("paper"), cwd=tmp_path, env=environment) == ["fake"]
    assert not list(tmp_path.rglob("*.nbi"))
