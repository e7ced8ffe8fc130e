"""What `pip install` gives, away from the checkout."""

import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.server import AppServer

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file())
    return {path.as_posix() for path in paths if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_file_of_the_package_and_of_the_app(installed):
    app = {"streamlit_app.py", ".streamlit/config.toml"}
    app |= {f"pages/{name}" for name in files_in(ROOT / "pages")}
    wanted = files_in(ROOT / "fakecoin") | {f"_app/{name}" for name in app}
    assert files_in(installed / "fakecoin") == wanted


def test_the_app_starts_from_the_wheel_alone(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with AppServer(PYTHONPATH=str(installed)) as app, urlopen(f"{app.url}/filter") as page:
        assert "How does a particle filter work?" in page.read().decode()
