"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from fakecoin.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves the earlier file alone."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".fakecoin-{secrets.token_hex(8)}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path}: it is read-only, or not an ordinary file.")
        file = draft.open("xb")
        try:
            with file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
