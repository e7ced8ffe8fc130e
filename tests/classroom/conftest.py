from contextlib import closing

import pytest

from fakecoin.classroom import Database, Instructor, Student
from tests.classroom.postgres import INITDB, Postgres


@pytest.fixture(scope="session")
def postgres():
    if not INITDB:
        pytest.skip("PostgreSQL's initdb is not installed.")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    """A new, empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'rooms.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(url):
    with closing(Database(url)) as opened:
        yield opened


@pytest.fixture
def instructor(database):
    """A room of 20 flips in which a secret half tosses."""
    return Instructor.open_room(database, 20)


@pytest.fixture
def join():
    """`join(instructor, "Student 1")` gives that student, seated."""

    def seated(instructor, nickname):
        student = Student(instructor.database, instructor.code, f"the token of {nickname}")
        student.join(nickname)
        return student

    return seated
