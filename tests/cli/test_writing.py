import errno
import os
import stat

import pytest

from fakecoin.cli.output import write_file
from fakecoin.detect import get_detector
from fakecoin.errors import InputError


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "earlier.json"
    path.write_bytes(b"earlier")
    return path


@pytest.fixture
def full_disk(monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)


def test_a_file_is_replaced_through_its_link_and_stays_private(earlier, tmp_path):
    earlier.chmod(0o600)
    link = tmp_path / "link.json"
    link.symlink_to(earlier)
    write_file(link, b"new")
    assert (earlier.read_bytes(), stat.S_IMODE(earlier.stat().st_mode)) == (b"new", 0o600)
    assert sorted(tmp_path.iterdir()) == [earlier, link]


@pytest.mark.parametrize(
    "write", [lambda path: write_file(path, b"new"), lambda path: get_detector().save(path)]
)
def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(earlier, full_disk, write):
    for path in earlier, earlier.with_name("new.json"):
        with pytest.raises(InputError, match="No space left"):
            write(path)
    assert [file.read_bytes() for file in earlier.parent.iterdir()] == [b"earlier"]


def test_an_input_is_never_replaced_under_any_of_its_names(earlier, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "link.json").symlink_to(earlier)
    for given in earlier, tmp_path, other, other / "link.json", other / ".." / earlier.name:
        with pytest.raises(InputError, match="one of the inputs"):
            write_file(earlier, b"new", inputs=[tmp_path / "missing.csv", given])
    assert earlier.read_bytes() == b"earlier"


def test_a_new_file_may_join_the_inputs_in_their_folder(tmp_path):
    write_file(tmp_path / "new.html", b"new", inputs=[tmp_path], overwrite=False)
    with pytest.raises(InputError, match="exists already"):
        write_file(tmp_path / "new.html", b"newer", overwrite=False)
    assert (tmp_path / "new.html").read_bytes() == b"new"


@pytest.mark.parametrize("name", ["pipe", "x" * 5000, "missing/file", "."], ids=lambda n: n[:12])
def test_what_cannot_be_a_file_is_refused(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="Cannot write"):
        write_file(tmp_path / name, b"new")
    assert [file.is_fifo() for file in tmp_path.iterdir()] == [True]


@pytest.mark.parametrize("command", [["fit", "--overwrite", "--output"], ["benchmark", "--save"]])
def test_commands_refuse_to_write_over_an_input(run_cli, earlier, command):
    status, _, err = run_cli(*command, earlier, earlier.parent)
    assert (status, "one of the inputs" in err, earlier.read_bytes()) == (2, True, b"earlier")


def test_fit_replaces_a_model_only_when_asked(run_cli, earlier):
    status, _, err = run_cli("fit", "people.csv", "--output", earlier)
    assert (status, "add --overwrite" in err, earlier.read_bytes()) == (2, True, b"earlier")
