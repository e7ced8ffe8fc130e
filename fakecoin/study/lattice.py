"""Integration over the spreads: the midpoint rule, on a lattice that goes where the mass is.

The rule converges very fast on smooth bumps, so about one point for each standard deviation is
enough. Points are dear (each is a Laplace approximation), so only those near a peak are visited.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from fakecoin.flips import Floats

Node: TypeAlias = tuple[int, ...]

_FIRST_STEP = 0.5
_WIDEST_STEP = 1.5
"""In standard deviations of a peak. On a normal curve the rule is then off by 0.03%."""
_SLICES = 400
_TINY = 1e-300
_DEPTH = 6.0
"""Points this far below the top, in nats, are counted but not explored from."""


class Integral(NamedTuple):
    log_value: float
    points: Floats
    """One a row."""
    shares: Floats
    """Each point's share of the value."""

    def quantiles(self, axis: int, chances: Floats) -> Floats:
        """Of one coordinate, with the log of its density taken as straight between the points."""
        places, place = np.unique(self.points[:, axis], return_inverse=True)
        logs = np.log(np.bincount(place, self.shares) + _TINY)
        edges = np.linspace(max(1.5 * places[0] - places[1] / 2, 0), places[-1], _SLICES + 1)
        mass = np.exp(np.interp((edges[1:] + edges[:-1]) / 2, places, logs)).cumsum()
        return np.asarray(np.interp(chances, np.append(0, mass / mass[-1]), edges))


def integrate(log_integrand: Callable[[Floats], float], starts: Floats) -> Integral:
    """Integrate over all positive coordinates, around the peaks uphill of the rows of ``starts``.

    >>> half_normal = integrate(lambda point: -0.5 * point[0] ** 2, np.array([[1.0]]))
    >>> round(np.exp(half_normal.log_value).item() ** 2 * 2, 3)  # pi
    3.141
    """
    steps = np.full(starts.shape[1], _FIRST_STEP)
    while True:
        lattice = _Lattice(log_integrand, steps)
        peaks = {lattice.climb(start) for start in starts}
        widths = np.max([lattice.step_in_deviations(peak) for peak in peaks], axis=0)
        if (widths <= _WIDEST_STEP).all():
            return lattice.integral(peaks)
        starts = np.array([lattice.summit(peak) for peak in peaks])
        steps = np.where(widths > _WIDEST_STEP, steps * 0.9 * _WIDEST_STEP / widths.clip(1), steps)


class _Lattice:
    def __init__(self, log_integrand: Callable[[Floats], float], steps: Floats) -> None:
        self._log_integrand = log_integrand
        self._steps = steps
        self._heights: dict[Node, float] = {}

    def climb(self, start: Floats) -> Node:
        node = tuple(int(place) for place in start // self._steps)
        while (best := max([node, *self._neighbours(node)], key=self._height)) != node:
            node = best
        return node

    def step_in_deviations(self, peak: Node) -> Floats:
        below, above = self._drops(peak)
        return np.sqrt(below + above)

    def summit(self, peak: Node) -> Floats:
        """The top of the parabola through a peak and its neighbours."""
        below, above = self._drops(peak)
        offset: Floats = (below - above) / (2 * (below + above) + 1e-9)
        return self._point(peak) + self._steps * offset

    def integral(self, peaks: Iterable[Node]) -> Integral:
        queue = sorted((-self._height(peak), peak) for peak in peaks)
        top, seen = -queue[0][0], {peak for _, peak in queue}
        while queue and -queue[0][0] > top - _DEPTH:
            for node in set(self._neighbours(heapq.heappop(queue)[1])) - seen:
                seen.add(node)
                top = max(top, self._height(node))
                heapq.heappush(queue, (-self._height(node), node))
        weights = np.exp(np.array(list(self._heights.values())) - top)
        points = np.array([self._point(node) for node in self._heights])
        log_value = top + np.log(weights.sum() * self._steps.prod())
        return Integral(float(log_value), points, weights / weights.sum())

    def _point(self, node: Node) -> Floats:
        return np.multiply(np.add(node, 0.5), self._steps)

    def _height(self, node: Node) -> float:
        if node not in self._heights:
            self._heights[node] = self._log_integrand(self._point(node))
        return self._heights[node]

    def _neighbours(self, node: Node) -> Iterator[Node]:
        """Below and above on each axis in turn. At the edge a node is its own mirror image."""
        for axis, place in enumerate(node):
            for moved in (max(place - 1, 0), place + 1):
                yield (*node[:axis], moved, *node[axis + 1 :])

    def _drops(self, node: Node) -> tuple[Floats, Floats]:
        drops = self._height(node) - np.array(list(map(self._height, self._neighbours(node))))
        return drops[::2], drops[1::2]
