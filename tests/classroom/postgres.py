"""A throwaway PostgreSQL cluster on loopback, from the system's own programs."""

import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from tests.server import free_port

_INSTALLED = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
INITDB = next((Path(path).resolve() for path in _INSTALLED if path), None)


class Postgres:
    """`with Postgres() as cluster:` runs until the block ends; `new_database()` gives a URL."""

    def __init__(self, durable=False):
        self._fsync = "on" if durable else "off"
        self.port = free_port()
        # PostgreSQL refuses to run as root, and its own user cannot enter pytest's folders.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._folder = tempfile.mkdtemp(prefix="fakecoin-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)

    def new_database(self, encoding="UTF8"):
        name = f"rooms_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(
                f"CREATE DATABASE {name} ENCODING {encoding!r} LOCALE 'C' TEMPLATE template0"
            )
        return self._url(name)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "--log", "server.log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    def __enter__(self):
        self._run("initdb", "--auth=trust", "--username=fakecoin", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _url(self, name):
        return f"postgresql://fakecoin@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [INITDB.with_name(program), *arguments, "--pgdata", "data"]
        subprocess.run(
            command, check=True, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL
        )
