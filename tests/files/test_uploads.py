import pytest

from fakecoin.errors import InputError
from fakecoin.files import File, ReadOptions, read_study
from fakecoin.ui.uploads import shelf as shelves

GOOD, OTHER = File("a.txt", b"h,hhthhtthht"), File("a.txt", b"t,tttthhhhtt")


def shelf_of(*files):
    shelf = shelves.Shelf("test", read_study)
    for file in files:
        shelf.add(file)
        shelf.refresh()
    return shelf


def test_a_correction_holds_for_its_own_file():
    shelf = shelf_of(GOOD, File("b.txt", OTHER.content))
    shelf.correct("b.txt", ReadOptions(start="heads"))
    shelf.refresh()
    assert [set(trial.starts) for trial in shelf.reading.study.trials] == [{0, 1}, {1}]


def test_another_file_of_the_same_name_is_another_tosser():
    assert [trial.tosser for trial in shelf_of(GOOD, OTHER).reading.study.trials] == ["a", "a (2)"]


def test_a_mended_file_replaces_the_bad_one():
    assert [(a.file, a.problem) for a in shelf_of(File("a.txt", b""), GOOD).accounts] == [
        ("a.txt", None)
    ]


def test_a_full_shelf_refuses_more(monkeypatch):
    monkeypatch.setattr(shelves, "MAX_SHELF_BYTES", 20)
    with pytest.raises(InputError, match="was not added"):
        shelf_of(GOOD, OTHER)
