"""Files as names and bytes, whether uploaded or on disk."""

import os
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TypeAlias

from fakecoin.errors import InputError

MAX_FILE_BYTES = 50 * 2**20
"""The same as ``server.maxUploadSize`` in the app's configuration."""
MAX_FILES = 2_000


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)


Source: TypeAlias = File | Path | str
"""A file in memory, or the path of a file or folder."""


def name_sources(sources: Iterable[Source]) -> dict[str, File | Path]:
    """Each file once, under a name that no other has: it may become a tosser's name."""
    files = list(dict.fromkeys(file for source in sources for file in _files_in(source)))
    if len(files) > MAX_FILES:
        raise InputError(f"At most {MAX_FILES:,} files can be read at once, not {len(files):,}.")
    names = Counter(file.name for file in files)
    named: dict[str, File | Path] = {}
    for file in files:
        wanted = file.name
        if isinstance(file, Path) and names[wanted] > 1:
            wanted = f"{file.parent.name}/{wanted}"
        named[unused_name(wanted, named)] = file
    return named


def unused_name(wanted: str, taken: Container[str]) -> str:
    """
    >>> unused_name("tosses.csv", ["tosses.csv"])
    'tosses (2).csv'
    """
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{stem_of(wanted)} ({copy}){PurePath(wanted).suffix}"
    return name


def stem_of(name: str) -> str:
    return name.removesuffix(PurePath(name).suffix)


def content_of(file: File | Path) -> bytes:
    if isinstance(file, File):
        content = file.content
    else:
        try:
            with file.open("rb") as stream:
                content = stream.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"It cannot be opened: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"It is larger than {MAX_FILE_BYTES // 2**20} MB. Split it into parts.")
    return content


def _files_in(source: Source) -> Sequence[File | Path]:
    if isinstance(source, File):
        return [source]
    path = Path(os.path.normpath(source))
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return [path]
    # Names that start so belong to the system, or to a spreadsheet that has the file open.
    return sorted(
        file for file in path.glob("*") if file.is_file() and not file.name.startswith((".", "~$"))
    )
