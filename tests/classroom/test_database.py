"""Opening, migrating and losing the database."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from fakecoin.classroom import (
    Coin,
    Database,
    Entry,
    Instructor,
    Room,
    RoomKind,
    Stage,
    StorageError,
    Student,
    Task,
    schema,
)
from tests.server import free_port

OPEN_A_ROOM_ON_CUE = """
import sys
import alembic.command
from fakecoin.classroom import Database, Instructor
database = Database(sys.argv[1])
print("ready", flush=True)
sys.stdin.read()
Instructor.open_room(database, 20)
"""


def test_the_migrations_build_the_schema(database):
    with database.read() as connection:
        context = MigrationContext.configure(
            connection, opts={"version_table": schema.VERSION_TABLE}
        )
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_processes_that_start_at_once_share_one_schema(url, database):
    command = [sys.executable, "-c", OPEN_A_ROOM_ON_CUE, url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as two:
        one.stdout.readline()
        two.stdout.readline()
        one.stdin.close()
        two.stdin.close()
    assert (one.returncode, two.returncode) == (0, 0)
    with database.read() as connection:
        assert len(connection.execute(schema.rooms.select()).all()) == 2


def test_a_room_from_the_first_release_opens_whole_and_carries_on(url, database, join):
    if url.startswith("sqlite"):
        with closing(sqlite3.connect(database.url.database)) as connection:
            connection.executescript(Path(__file__).with_name("rooms-0001.sql").read_text())
    else:
        with psycopg.connect(url) as connection:
            connection.execute(Path(__file__).with_name("rooms-0001-postgresql.sql").read_text())
    instructor = Instructor(database, "BCDFGH", "the secret")
    assert instructor.look() == (
        Room("BCDFGH", 20, False, False, Stage.CLOSED, 1798865997, RoomKind.CLASS, pairs=False),
        (
            Entry(1, "Student 1", Task.FAKE, None, "HTHTTHHTHTHHTTHTHTTH"),
            Entry(2, "Student 2", Task.TOSS, Coin.TAILS_UP, "TTTHHTHHHHTTHTTTTHHT"),
            Entry(3, "Student 3", Task.TOSS, Coin.ON_SCREEN, "TTHTTTTHHHHH"),
        ),
    )
    instructor.go_to(Stage.OPEN)
    student = Student(database, "BCDFGH", "token 3")
    assert student.seat().dealt.startswith("TTHTTTTHHHHH")
    student.save(student.seat().dealt)
    assert join(instructor, "Student 4").seat().entry.id == 4


def test_a_newer_database_is_left_alone(url, database):
    with database.write("test") as connection:
        connection.exec_driver_sql(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    with closing(Database(url)) as older, pytest.raises(StorageError, match="newer fakecoin"):
        older.check()


def test_the_default_is_a_file_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("FAKECOIN_DATABASE_URL", raising=False)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "new 100%?")
    with closing(Database()) as database:
        database.check()
    assert (tmp_path / "new 100%?" / "classroom.db").is_file()


def test_the_url_that_hosts_hand_out_works(postgres, monkeypatch):
    url = postgres.new_database().replace("postgresql://", "postgres://")
    monkeypatch.setenv("FAKECOIN_DATABASE_URL", url)
    with closing(Database()) as database:
        assert Instructor.open_room(database, 20).look()[0].length == 20


@pytest.mark.parametrize("url", ["rooms.db", "mysql://a:hidden@b/c", "postgres://a:hidden@b:x/c"])
def test_a_wrong_url_is_refused_without_being_repeated(url):
    with pytest.raises(StorageError, match="must look like") as refusal:
        Database(url)
    assert "hidden" not in str(refusal.value)


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StorageError, match="postgres extra"):
        Database("postgresql://127.0.0.1/rooms")


def test_each_failure_names_its_cause(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/rooms.db")) as database:
        database.check()
    (tmp_path / "notes.txt").write_text("These are not rooms. " * 50)
    for url, cause in {
        f"sqlite:///file:{tmp_path}/rooms.db?mode=ro&uri=true": "is read-only",
        f"sqlite:///{tmp_path}/notes.txt": "is damaged",
        f"sqlite:///{tmp_path}/notes.txt/rooms.db": "cannot be created",
        f"postgresql://user:hidden@127.0.0.1:{free_port()}/rooms": "cannot be reached",
    }.items():
        with closing(Database(url)) as database, pytest.raises(StorageError, match=cause) as error:
            Instructor.open_room(database, 20)
        assert "127.0.0.1" not in str(error.value)


def test_a_room_carries_on_when_postgres_comes_back(postgres, join):
    with closing(Database(postgres.new_database())) as database:
        student = join(Instructor.open_room(database, 20, everyone_fakes=True), "Student 1")
        student.save("HT")
        postgres.stop()
        try:
            with pytest.raises(StorageError, match="cannot be reached"):
                student.save("HTT")
        finally:
            postgres.start()
        assert student.seat().entry.flips == "HT"
        student.save("HTT")
        assert student.seat().entry.flips == "HTT"


def test_sqlite_waits_for_the_disk(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/rooms.db")) as database, database.read() as link:
        settings = [
            link.exec_driver_sql(f"PRAGMA {n}").scalar() for n in ("synchronous", "fullfsync")
        ]
    assert settings == [2, 1]  # FULL and ON, in SQLite's manual.


def test_what_is_deleted_is_in_none_of_sqlites_files(tmp_path, join):
    def on_disk(text):
        return any(text.encode() in file.read_bytes() for file in tmp_path.iterdir())

    with closing(Database(f"sqlite:///{tmp_path}/rooms.db")) as database:
        instructor = Instructor.open_room(database, 20, everyone_fakes=True)
        entries = {"Student 1": "HHHT" * 5, "Student 2": "TTTH" * 5}
        for nickname, flips in entries.items():
            student = join(instructor, nickname)
            for count in range(1, 21):
                student.save(flips[:count])

        instructor.remove(student.seat().entry.id)
        assert [on_disk(text) for text in (*entries, "HHHTHHHT", "TTTHTTTH")] == [1, 0, 1, 0]
        instructor.delete_room()
        assert not any(map(on_disk, ["Student 1", "HHHTHHHT", instructor.code]))


def test_postgres_keeps_any_nickname_in_a_sql_ascii_database(postgres, join):
    with closing(Database(postgres.new_database("SQL_ASCII"))) as database:
        instructor = Instructor.open_room(database, 20)
        join(instructor, "Étudiant 学生 🪙")
        assert [entry.nickname for entry in instructor.look()[1]] == ["Étudiant 学生 🪙"]


def test_a_database_in_a_narrow_encoding_says_what_it_cannot_hold(postgres, join):
    with closing(Database(postgres.new_database("LATIN1"))) as database:
        instructor = Instructor.open_room(database, 20)
        with pytest.raises(StorageError, match="cannot hold these letters"):
            join(instructor, "学生")
        assert join(instructor, "Étudiant").seat().entry.nickname == "Étudiant"
