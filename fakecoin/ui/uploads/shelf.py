"""One visitor's uploaded files and their readings, held in memory for the session.

Streamlit forgets a widget's files when the visitor opens another page, so they are moved here.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar, cast

import streamlit as st

from fakecoin.errors import InputError
from fakecoin.files import Account, File, NothingReadError, Reading, ReadOptions
from fakecoin.files.source import MAX_FILES, unused_name

MAX_SHELF_BYTES = 100 * 2**20

AnyReading = TypeVar("AnyReading", bound=Reading)


@dataclass
class Upload(Generic[AnyReading]):
    file: File
    options: ReadOptions = field(default_factory=ReadOptions)
    account: Account | None = None
    """None until the file has been read with these options."""
    reading: AnyReading | None = None


@dataclass
class Shelf(Generic[AnyReading]):
    key: str
    read: Callable[[list[File], ReadOptions], AnyReading]
    join: Callable[[Sequence[AnyReading]], AnyReading]
    uploads: dict[str, Upload[AnyReading]] = field(default_factory=dict)
    reading: AnyReading | None = None
    """Of all the files together."""
    is_stale: bool = False
    batches: int = 0
    """Part of the uploader's key, so that it starts empty after each batch of files."""

    def kept(self) -> Self:
        """The session's shelf with this key: this one, if it is the first."""
        return cast(Self, st.session_state.setdefault(self.key, self))

    @property
    def accounts(self) -> list[Account]:
        alone = [upload.account for upload in self.uploads.values() if upload.account]
        joined = (
            {account.file: account for account in self.reading.accounts} if self.reading else {}
        )
        return [joined.get(account.file, account) for account in alone]

    def add(self, file: File) -> str:
        """Shelve a file, and give the name that it goes by."""
        namesake = self.uploads.get(file.name)
        if namesake and namesake.file == file:
            return file.name
        if namesake and namesake.account and namesake.account.problem:
            self.remove(file.name)  # The visitor has mended it.
        held = sum(len(upload.file.content) for upload in self.uploads.values())
        if len(self.uploads) >= MAX_FILES or held + len(file.content) > MAX_SHELF_BYTES:
            raise InputError(
                f"{file.name} was not added: the page holds up to {MAX_FILES:,} files and "
                f"{MAX_SHELF_BYTES // 2**20} MB. The command line can read more."
            )
        name = unused_name(file.name, self.uploads)
        self.uploads[name] = Upload(File(name, file.content))
        self.is_stale = True
        return name

    def remove(self, *names: str) -> None:
        for name in names:
            self.uploads.pop(name, None)
        self.is_stale = True

    def correct(self, name: str, options: ReadOptions) -> None:
        self.uploads[name] = Upload(self.uploads[name].file, options)
        self.is_stale = True

    def refresh(self, report: Callable[[float], None]) -> None:
        """Read the files that are new or corrected. ``report`` is told the share done."""
        for done, upload in enumerate(self.uploads.values()):
            if upload.account is None:
                report(done / len(self.uploads))
                try:
                    upload.reading = self.read([upload.file], upload.options)
                    upload.account = upload.reading.accounts[0]
                except NothingReadError as error:
                    upload.account = error.accounts[0]
                except Exception:  # The visitor must still be able to remove the file.
                    logging.getLogger(__name__).exception("A reader failed")
                    problem = InputError("Something went wrong on our side in reading it.")
                    upload.account = Account(upload.file.name, problem=problem)
        readings = [upload.reading for upload in self.uploads.values() if upload.reading]
        self.reading = self.join(readings) if readings else None
        self.is_stale = False
