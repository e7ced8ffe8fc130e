"""A visitor's uploaded files and their corrections: taking them in, and keeping them in the store.

No file ever touches the server's disk.
"""

import json
import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fakecoin.errors import InputError
from fakecoin.files import Account, File, NothingReadError, Reading, ReadOptions
from fakecoin.files.load import MAX_FILES, PASTED, unused_name
from fakecoin.ui import store
from fakecoin.ui.jobs import heavy_job
from fakecoin.ui.patches import release_upload
from fakecoin.ui.text import plain

MAX_UPLOADED_BYTES = 100 * 2**20

AnyReading = TypeVar("AnyReading", bound=Reading)


class Upload(NamedTuple):
    digest: str
    size: int
    flags: str = ""

    @property
    def options(self) -> ReadOptions:
        return ReadOptions.from_flags(self.flags)


@dataclass
class Uploads(Generic[AnyReading]):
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
        """Keep files, and give whatever the visitor needs to be told."""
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
    if len(files) > MAX_FILES or sum(file.size for file in files.values()) > MAX_UPLOADED_BYTES:
        raise InputError(
            f"The page holds up to {MAX_FILES:,} files and {MAX_UPLOADED_BYTES // 2**20} MB. "
            "The command line can read more."
        )


def take_files(uploads: Uploads[Any], label: str) -> None:
    """Draw the uploader and the paste box, and keep whatever they get."""
    batches_key, notices_key = f"{uploads.key}-batches", f"{uploads.key}-notices"
    # A new key after each batch, so that the uploader starts empty again.
    key = f"{uploads.key}-uploader-{st.session_state.setdefault(batches_key, 0)}"
    files = uploads.files  # Read first: the browser must have answered before it is given a file.

    def keep(new: Iterable[File]) -> None:
        st.session_state[notices_key] = uploads.add(new), uploads.files

    def keep_uploads() -> None:
        # A click during the run after an upload calls this again, with the files already released.
        new = [one for one in st.session_state.get(key) or [] if isinstance(one, UploadedFile)]
        if new:
            st.session_state[batches_key] += 1
            keep(File(upload.name, upload.getvalue()) for upload in new)
            for upload in new:
                release_upload(upload.file_id)

    st.file_uploader(
        label,
        accept_multiple_files=True,
        key=key,
        on_change=keep_uploads,
        help="This browser keeps the files until you remove them. The server never saves them, "
        "and shows them to nobody else.",
    )
    _paste_box(f"{uploads.key}-pasted", keep)
    notices, files_then = st.session_state.get(notices_key, ([], None))
    for notice in notices[:3] if files == files_then else []:
        st.warning(plain(notice), icon=":material/warning:")


def _paste_box(key: str, keep: Callable[[Iterable[File]], None]) -> None:
    def keep_text() -> None:
        if (text := st.session_state[key]).strip():
            keep([File(PASTED, text.encode(errors="replace"))])

    box = st.expander("Or paste them", icon=":material/content_paste:")
    with box.form(f"{key}-form", clear_on_submit=True, border=False):
        example = "Cells copied from a spreadsheet, or one sequence a line"
        st.text_area("Pasted text", key=key, placeholder=example, label_visibility="collapsed")
        st.form_submit_button("Read the text", on_click=keep_text)
