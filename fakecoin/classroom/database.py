"""Connecting to SQLite or PostgreSQL, bringing the tables up to date, and naming failures."""

import logging
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
import sqlalchemy as sa

from fakecoin.classroom.schema import REVISION, VERSION_TABLE
from fakecoin.errors import InputError

URL_VARIABLE = "FAKECOIN_DATABASE_URL"
CONNECT_SECONDS = 3
WAIT_SECONDS = 15
"""For a free connection, another process's lock, or a server that has gone silent."""

# The driver's own words may name hosts and users, so they go to the log and these to the page.
_CAUSES = {
    "is read-only": ("readonly", "read-only"),
    "has no disk space left": ("disk is full", "no space left"),
    "refused the user name or password": ("authentication", "password", 'role "'),
    "does not allow this user to write": ("permission denied",),
    "is damaged, or is not a database": ("not a database", "malformed"),
    "cannot be created or opened": ("unable to open", "directory", "file exists", "does not exist"),
    "cannot hold these letters, as it is not in UTF-8": ("has no equivalent",),
    "is too busy": ("is locked", "queuepool"),
}

_DELETED = "rows deleted"
_MIGRATING = threading.Lock()  # Alembic keeps its context in module globals.


class StorageError(InputError):
    """The database cannot be used just now. Trying again is always safe."""


class Database:
    """Where rooms are kept: at ``url``, else at FAKECOIN_DATABASE_URL, else in the data folder.

    Nothing connects until the first ``read`` or ``write``, and a failure is never remembered.
    """

    def __init__(self, url: str | None = None) -> None:
        self.url = _parse(url or os.environ.get(URL_VARIABLE, "").strip() or _default_url())
        self._is_sqlite = self.url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(self.url) if self._is_sqlite else _postgres_engine(self.url)
        self._up_to_date = False

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        try:
            if not self._up_to_date:
                self._migrate()
            with self._engine.connect() as connection:
                yield connection
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, OSError) as error:
            # The database that comes back may be a new, empty one.
            self._up_to_date = False
            raise _explained(error) from error

    @contextmanager
    def write(self, subject: str) -> Iterator[sa.Connection]:
        """One transaction. In any process, writes about the same ``subject`` take turns."""
        with self.read() as connection:
            with connection.begin():
                self._lock(connection, subject)
                yield connection
            if connection.info.pop(_DELETED, False):
                # secure_delete blanks the rows, but the log still holds their earlier copies.
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def check(self) -> None:
        """Raise StorageError if rooms cannot be read."""
        with self.read():
            pass

    def close(self) -> None:
        self._engine.dispose()

    def _lock(self, connection: sa.Connection, subject: str) -> None:
        if self._is_sqlite:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            key = zlib.crc32(subject.encode())
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(key)))

    def _migrate(self) -> None:
        if self._is_sqlite and self.url.database and "uri" not in self.url.query:
            Path(self.url.database).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._engine.begin() as connection:
            if _revision(connection) != REVISION:
                self._lock(connection, "schema")
                _upgrade(connection)
        self._up_to_date = True


def _default_url() -> sa.URL:
    path = platformdirs.user_data_path("fakecoin", appauthor=False) / "classroom.db"
    return sa.URL.create("sqlite", database=str(path))


def _parse(text: str | sa.URL) -> sa.URL:
    with suppress(sa.exc.ArgumentError, ValueError):
        url = sa.make_url(text)
        if url.get_backend_name() in {"postgres", "postgresql"}:
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and not url.host:
            return url
    raise StorageError(
        f"{URL_VARIABLE} must look like postgresql://user:password@host/name or sqlite:///file."
    )


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    # SQLite has one writer anyway, and a queue for one connection beats its sleep-and-retry.
    engine = sa.create_engine(
        url,
        poolclass=sa.QueuePool,
        pool_size=1,
        max_overflow=0,
        pool_timeout=WAIT_SECONDS,
        connect_args={"timeout": WAIT_SECONDS, "check_same_thread": False},
    )
    sa.event.listen(engine, "connect", _configure_sqlite)
    sa.event.listen(engine, "after_execute", _note_deletion)
    return engine


def _note_deletion(connection: sa.Connection, statement: object, *_: object) -> None:
    if isinstance(statement, sa.Delete):
        connection.info[_DELETED] = True


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # Refused at once while another process makes the same switch, which then holds for both.
    with suppress(sqlite3.OperationalError):
        connection.execute("PRAGMA journal_mode = WAL")
    # A commit waits for the disk, so that it outlives a power cut. macOS needs both settings.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")


def _postgres_engine(url: sa.URL) -> sa.Engine:
    defaults = {"connect_timeout": str(CONNECT_SECONDS), "tcp_user_timeout": f"{WAIT_SECONDS}000"}
    try:
        return sa.create_engine(
            url.set(query=defaults | dict(url.query)),
            pool_pre_ping=True,
            pool_size=5,
            max_overflow=5,
            pool_timeout=WAIT_SECONDS,
            # Prepared statements break behind a pooler such as PgBouncer. Left to the database's
            # own encoding, SQL_ASCII would answer in bytes.
            connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
        )
    except ImportError as error:
        raise StorageError(
            f"{URL_VARIABLE} names PostgreSQL, but its driver is missing: "
            "install fakecoin with the postgres extra, or pip install 'psycopg[binary]'."
        ) from error


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(sa.select(sa.table(VERSION_TABLE, sa.column("version_num"))))


def _upgrade(connection: sa.Connection) -> None:
    # Imported late: Alembic is slow to load, and an up-to-date database never needs it.
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "fakecoin.classroom:migrations")
    try:
        with _MIGRATING:
            command.upgrade(settings, "head")
    except util.CommandError as error:
        raise StorageError(
            "The classroom's database was written by a newer fakecoin: upgrade this one."
        ) from error


def _explained(error: Exception) -> StorageError:
    detail = str(getattr(error, "orig", error))
    logging.getLogger(__name__).warning("The classroom's database failed: %s", detail)
    cause = next(
        (cause for cause, signs in _CAUSES.items() if any(map(detail.lower().__contains__, signs))),
        "cannot be reached",
    )
    return StorageError(
        f"The classroom's database {cause}. Whoever runs this app can find more in its log, "
        f"or choose another database with {URL_VARIABLE}."
    )
