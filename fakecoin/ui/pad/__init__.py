"""The pad on which flips are keyed in. The browser owns the flips; Python answers its requests."""

from fakecoin.ui.pad.entry import entry_pad, forget_entry
from fakecoin.ui.pad.kept import kept_in_browser

__all__ = ["entry_pad", "forget_entry", "kept_in_browser"]
