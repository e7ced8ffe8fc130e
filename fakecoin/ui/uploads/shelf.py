"""A visitor's uploaded files and their corrections, as the store has them."""

import json
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from fakecoin.errors import InputError
from fakecoin.files import Account, File, NothingReadError, Reading, ReadOptions
from fakecoin.files.load import MAX_FILES, unused_name
from fakecoin.ui import store
from fakecoin.ui.jobs import heavy_job

MAX_SHELF_BYTES = 100 * 2**20

AnyReading = TypeVar("AnyReading", bound=Reading)


class Upload(NamedTuple):
    digest: str
    size: int
    flags: str = ""

    @property
    def options(self) -> ReadOptions:
        return ReadOptions.from_flags(self.flags)


@dataclass
class Shelf(Generic[AnyReading]):
    """Holds no file and no reading itself, since widgets' callbacks keep it long after a visit."""

    key: str
    reader: Callable[[list[File]], AnyReading]
    owner: str = ""
    """What the files belong to. Those of another owner are not seen, and give way to new ones."""
    faulty: frozenset[str] = frozenset()
    """The files that the last ``read`` left out."""

    @property
    def files(self) -> dict[str, Upload]:
        owner, files = json.loads(store.read(self._name) or '["", {}]')
        return {name: Upload(*file) for name, file in files.items() if owner == self.owner}

    def add(self, new: Iterable[File]) -> list[str]:
        """Shelve files, and give whatever the visitor needs to be told."""
        files, contents, notices = self.files, list[bytes](), []
        faulty = set(self.faulty)
        for file in new:
            name, upload = file.name, Upload(store.digest_of(file.content), len(file.content))
            if name in files and files[name].digest == upload.digest:
                contents.append(file.content)  # The browser may have lost it.
                continue
            if name not in faulty:  # Otherwise the visitor has mended it.
                name = unused_name(name, files)
            try:
                _require_within_limits(files | {name: upload})
                store.require_room(upload.size + sum(map(len, contents)))
            except InputError as error:
                notices.append(f"{file.name} was not added. {error}")
                continue
            faulty.discard(name)
            files[name] = upload
            contents.append(file.content)
            if name != file.name:
                notices.append(
                    f"Another {file.name} is here, so this is {name}. "
                    "Both count until you remove one."
                )
        self._keep(files)
        store.write_files(self._name, contents)
        return notices

    def remove(self, *names: str) -> None:
        self._keep({name: file for name, file in self.files.items() if name not in names})

    def correct(self, names: Iterable[str], change: Callable[[ReadOptions], ReadOptions]) -> None:
        files = self.files
        for name in files.keys() & names:
            files[name] = files[name]._replace(flags=change(files[name].options).flags)
        self._keep(files)

    def read(self) -> tuple[AnyReading | None, tuple[Account, ...]]:
        """The same reading until the files or their corrections change, and each file's account."""
        files = self.files
        contents = store.read_files(self._name, (file.digest for file in files.values()))
        present = [
            File(name, contents[file.digest], file.options)
            for name, file in files.items()
            if file.digest in contents
        ]
        reading, accounts = store.remembered(
            self._name,
            (tuple(files.items()), tuple(contents)),
            lambda: self._read(present),
            within=heavy_job("Reading the files…") if present else None,
        )
        lost = InputError("This browser no longer has it. Add it again.")
        gone = (Account(name, problem=lost) for name in files if files[name].digest not in contents)
        accounts = (*accounts, *gone)
        self.faulty = frozenset(account.file for account in accounts if account.problem)
        return reading, accounts

    def _read(self, files: list[File]) -> tuple[AnyReading | None, tuple[Account, ...]]:
        if not files:
            return None, ()
        try:
            reading = self.reader(files)
        except NothingReadError as error:
            return None, error.accounts
        except Exception:  # The visitor must still be able to remove the files.
            logging.getLogger(__name__).exception("A reader failed")
            problem = InputError("Something went wrong on our side in reading it.")
            return None, tuple(Account(file.name, problem=problem) for file in files)
        return reading, reading.accounts

    @property
    def _name(self) -> str:
        return f"uploads.{self.key}"

    def _keep(self, files: Mapping[str, Upload]) -> None:
        store.write({self._name: json.dumps([self.owner, files]) if files else ""})


def _require_within_limits(files: Mapping[str, Upload]) -> None:
    if len(files) > MAX_FILES or sum(file.size for file in files.values()) > MAX_SHELF_BYTES:
        raise InputError(
            f"The page holds up to {MAX_FILES:,} files and {MAX_SHELF_BYTES // 2**20} MB. "
            "The command line can read more."
        )
