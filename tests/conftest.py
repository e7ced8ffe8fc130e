import os
from pathlib import Path

import pytest
from hypothesis import settings

from fakecoin.cli import main

# Pages then raise our own faults, which visitors see only as a message.
os.environ["FAKECOIN_RAISE_ERRORS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI. {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def data_dir():
    """The public data sets, which the project may not carry."""
    folder = os.environ.get("FAKECOIN_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("Set FAKECOIN_DATA to the folder of public data.")
    return Path(folder).resolve()


@pytest.fixture
def run_cli(capsys):
    """`run_cli("score", "HTH")` gives the exit status, stdout and stderr."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
