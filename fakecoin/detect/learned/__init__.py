"""The learned filter: faker types fitted to people. docs/model-card.md gives the method."""

from typing import TYPE_CHECKING

from fakecoin.detect.learned.filter import LearnedFilter

if TYPE_CHECKING:
    from fakecoin.detect.learned.fitting import fit
else:

    def __getattr__(name: str) -> object:
        """Load the fitting when it is asked for, so that scoring starts sooner."""
        if name != "fit":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from fakecoin.detect.learned.fitting import fit

        return fit


__all__ = ["LearnedFilter", "fit"]
