"""One visitor's uploaded files and their readings, held in memory for the session.

Streamlit forgets a widget's files when the visitor opens another page, so they are moved here.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeVar, cast

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.files import Account, File, NothingReadError, Reading, ReadOptions
from fakecoin.files.load import MAX_FILES, unused_name

MAX_SHELF_BYTES = 100 * 2**20

AnyReading = TypeVar("AnyReading", bound=Reading)


@dataclass
class Shelf(Generic[AnyReading]):
    key: str
    read: Callable[[list[File]], AnyReading]
    files: dict[str, File] = field(default_factory=dict)
    accounts: tuple[Account, ...] = ()
    reading: AnyReading | None = None
    """Of all the files together."""
    is_stale: bool = False
    batches: int = 0
    """Part of the uploader's key, so that it starts empty after each batch of files."""

    def kept(self) -> Self:
        """The session's shelf with this key: this one, if it is the first."""
        return cast(Self, st.session_state.setdefault(self.key, self))

    def add(self, file: File) -> str:
        """Shelve a file, and give the name that it goes by."""
        namesake = self.files.get(file.name)
        if namesake and namesake.content == file.content:
            return file.name
        if any(account.file == file.name and account.problem for account in self.accounts):
            self.remove(file.name)  # The visitor has mended it.
        held = sum(len(one.content) for one in self.files.values())
        if len(self.files) >= MAX_FILES or held + len(file.content) > MAX_SHELF_BYTES:
            raise InputError(
                f"{file.name} was not added: the page holds up to {MAX_FILES:,} files and "
                f"{MAX_SHELF_BYTES // 2**20} MB. The command line can read more."
            )
        name = unused_name(file.name, self.files)
        self.files[name] = File(name, file.content)
        self.is_stale = True
        return name

    def remove(self, *names: str) -> None:
        for name in names:
            self.files.pop(name, None)
        self.is_stale = True

    def correct(self, name: str, options: ReadOptions) -> None:
        self.files[name] = replace(self.files[name], options=options)
        self.is_stale = True

    def refresh(self) -> None:
        self.reading, self.is_stale = None, False
        try:
            self.reading = self.read(list(self.files.values()))
            self.accounts = self.reading.accounts
        except NothingReadError as error:
            self.accounts = error.accounts
        except Exception:  # The visitor must still be able to remove the files.
            logging.getLogger(__name__).exception("A reader failed")
            problem = InputError("Something went wrong on our side in reading it.")
            self.accounts = tuple(Account(name, problem=problem) for name in self.files)
