"""What ``import fakecoin as fc`` offers: the same results as the pages show, for notebooks.

The mathematics returns numbers and knows nothing of ``report``. This package sits above both, and
its results are the mathematics' own with three things added: a short ``repr``, ``to_frame`` and
``plot``.
"""

import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fakecoin.files import Reading


def warn_of_skips(reading: "Reading") -> None:
    """A table has no room to say what the reader left out or mended."""
    for account in reading.accounts:
        for remark in [f"Skipped. {account.reason}"] if account.problem else account.remarks:
            warnings.warn(f"{account.file}: {remark}", stacklevel=4)
