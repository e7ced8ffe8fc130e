"""Linear algebra for the effects of tossers and of coins.

Two tossers share no toss, nor do two coins, so the effects' precision matrix is
``[[diag(wide), coupling], [coupling.T, diag(narrow)]]``. Eliminating the wide block takes
``coupling.T @ diag(1 / wide) @ coupling`` from the narrow one: its *own* part from the diagonal,
and *ties* off it. The ties vanish when each tosser keeps to their own coins, and all but vanish
when tosses start on either face equally often. Then no matrix is factorised.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from fakecoin.flips import Floats, Ints

_WEAK_TIES = 0.01
"""Below this norm, relative to the diagonal, treating ties to first order errs by its square."""
NARROW_BLOCK = 64
"""A block this narrow is quicker factorised than tested for weak ties."""
_SPARSE_SHARE = 0.1
_PRODUCTS_KEPT = 10


class Factorised(NamedTuple):
    solve: Callable[[Floats], Floats]
    """Multiplies columns by the inverse."""
    log_determinant: float
    variances: Callable[[], Floats]
    """Gives the diagonal of the inverse."""


class _Complement(NamedTuple):
    """The narrow block, once the wide one is eliminated."""

    solve: Callable[[Floats], Floats]
    log_determinant: float
    diagonal: Floats | None = None
    """Given where the ties are weak."""


def coupling_matrix(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> Any:
    """The values summed by place: a sparse array if most places are empty, else a dense one."""
    if min(shape) > NARROW_BLOCK and len(values) < _SPARSE_SHARE * shape[0] * shape[1]:
        from scipy.sparse import csr_array  # Slow to import, and only large studies need it.

        return csr_array((values, (rows, columns)), shape=shape)
    return np.bincount(rows * shape[1] + columns, values, shape[0] * shape[1]).reshape(shape)


class CrossedPrecision:
    """The likelihood's part of the matrix, to which each pair of spreads adds its own."""

    def __init__(self, diagonal: Floats, coupling: Any) -> None:
        """``coupling`` comes from ``coupling_matrix``, or is None for fewer than two effects."""
        self._diagonal = diagonal
        self._coupling = coupling
        self._products: dict[bytes, Any] = {}

    def factorise(self, prior: Floats) -> Factorised:
        """``prior`` is added to the diagonal."""
        diagonal = self._diagonal + prior
        if self._coupling is None:
            return Factorised(
                lambda columns: columns / diagonal[:, None],
                np.log(diagonal).sum(),
                lambda: 1 / diagonal,
            )
        wide, narrow = np.split(diagonal, [self._coupling.shape[0]])
        complement = self._weakly_tied(wide, narrow) or self._tied(wide, narrow)

        def solve(columns: Floats) -> Floats:
            upper = columns[: len(wide)] / wide[:, None]
            lower = complement.solve(columns[len(wide) :] - self._coupling.T @ upper)
            return np.concatenate([upper - self._coupling @ lower / wide[:, None], lower])

        def variances() -> Floats:
            if complement.diagonal is None:
                inverse = complement.solve(np.eye(len(narrow)))
                own = inverse.diagonal()
                passed_on = (self._coupling * (self._coupling @ inverse)).sum(axis=1)
            else:
                own = 1 / complement.diagonal
                passed_on = self._squares @ own
            return np.concatenate([(1 + passed_on / wide) / wide, own])

        return Factorised(solve, np.log(wide).sum() + complement.log_determinant, variances)

    @cached_property
    def _squares(self) -> Any:
        return self._coupling**2

    def _weakly_tied(self, wide: Floats, narrow: Floats) -> _Complement | None:
        if len(narrow) <= NARROW_BLOCK:
            return None
        own = self._squares.T @ (1 / wide[:, None])
        diagonal = narrow[:, None] - own

        def ties(columns: Floats) -> Floats:
            taken: Floats = self._coupling.T @ (self._coupling @ columns / wide[:, None])
            return np.asarray(taken - own * columns)

        # A matrix stretches a patternless vector of unit variance to about its Frobenius norm.
        probe = np.sqrt(2) * np.cos(np.arange(len(narrow))[:, None] ** 2.0)
        if np.linalg.norm(ties(probe)) > _WEAK_TIES * diagonal.min():
            return None
        return _Complement(
            lambda columns: (columns + ties(columns / diagonal)) / diagonal,
            np.log(diagonal).sum(),
            diagonal[:, 0],
        )

    def _tied(self, wide: Floats, narrow: Floats) -> _Complement:
        from scipy.linalg import cho_factor, cho_solve  # Slow to import, and one coin needs none.

        if (key := wide.tobytes()) not in self._products:  # The product depends on one spread only.
            if len(self._products) == _PRODUCTS_KEPT:
                self._products.clear()
            scaled = self._coupling / np.sqrt(wide)[:, None]
            self._products[key] = scaled.T @ scaled
        complement = np.diag(narrow) - self._products[key]
        factor = cho_factor(complement.T, overwrite_a=True, check_finite=False)
        solve = partial(cho_solve, factor, check_finite=False)
        return _Complement(solve, 2 * np.log(factor[0].diagonal()).sum())
