"""Where a comparison's figures come from."""

import hashlib
import platform
from collections.abc import Iterable
from datetime import UTC, datetime
from importlib.metadata import version

from fakecoin.detect.evaluation.results import Provenance
from fakecoin.flips import NamedSequence, to_text


def provenance(command: str, sequences: Iterable[NamedSequence]) -> Provenance:
    """Each source's checksum is of its sequences as H and T, one a line."""
    lines: dict[str, list[str]] = {}
    for sequence in sequences:
        lines.setdefault(sequence.source, []).append(f"{to_text(sequence.flips)}\n")
    return {
        "command": command,
        "date": datetime.now(UTC).date().isoformat(),
        "versions": {
            "fakecoin": version("fakecoin"),
            "numpy": version("numpy"),
            "python": platform.python_version(),
        },
        "sha256": {
            source: hashlib.sha256("".join(own).encode()).hexdigest()
            for source, own in lines.items()
        },
    }
