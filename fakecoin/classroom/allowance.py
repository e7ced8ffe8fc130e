"""Limiting how often one visitor or one address may do something."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable

from fakecoin.errors import InputError

MAX_REMEMBERED = 10_000
"""Visitors or addresses; past it the one that was quiet longest is forgotten."""


class Allowance:
    """At most ``count`` uses by each key in any ``seconds``. Counted within one process."""

    def __init__(
        self, count: int, seconds: float, refusal: str, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.count = count
        self.seconds = seconds
        self._refusal = refusal
        self._clock = clock
        self._uses: OrderedDict[str, deque[float]] = OrderedDict()
        self._lock = threading.Lock()

    def check(self, key: str) -> None:
        """Refuse if the key has nothing left."""
        with self._lock:
            uses = self._uses.get(key, deque())
            if len(uses) == self.count and self._clock() - uses[0] < self.seconds:
                raise InputError(self._refusal)

    def use(self, key: str) -> None:
        with self._lock:
            self._uses.setdefault(key, deque(maxlen=self.count)).append(self._clock())
            self._uses.move_to_end(key)
            if len(self._uses) > MAX_REMEMBERED:
                self._uses.popitem(last=False)
