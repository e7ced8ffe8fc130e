"""Rate limits on guessing codes and on opening rooms by the thousand."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable
from ipaddress import ip_address, ip_network

from fakecoin.classroom.database import Database
from fakecoin.classroom.room import NoSuchRoomError
from fakecoin.classroom.student import Student
from fakecoin.errors import InputError

WRONG_CODES_A_BROWSER = 10
"""In a minute."""
WRONG_CODES_AN_ADDRESS = 2_000
"""In ten minutes: a full room behind one address can mistype three times each and still get in."""
ROOMS_AN_ADDRESS = 100
"""In an hour, and as many simulated ones, which thus never keep a real class from opening."""

_INTERNAL = (
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "fc00::/7",
)
MAX_REMEMBERED = 10_000
"""Visitors or addresses; past it the one that was quiet longest is forgotten."""


class RateLimit:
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


class Admission:
    """The way in for the public. Right codes are never counted, and members never turned away."""

    def __init__(self, database: Database, clock: Callable[[], float] = time.monotonic) -> None:
        self.database = database
        self._by_browser = RateLimit(
            WRONG_CODES_A_BROWSER, 60, "Too many wrong codes. Wait a minute and try again.", clock
        )
        self._by_address = RateLimit(
            WRONG_CODES_AN_ADDRESS,
            600,
            "Too many wrong codes have come from your network. Wait ten minutes and try again.",
            clock,
        )
        self._rooms = RateLimit(
            ROOMS_AN_ADDRESS,
            3600,
            f"You and those who share your address have opened {ROOMS_AN_ADDRESS} rooms within an "
            "hour. Try again later.",
            clock,
        )

    def admit(self, code: str, token: str, address: str) -> Student:
        """The student's view of the room with this code."""
        student = Student(self.database, code, token)
        try:
            seat = student.seat()
        except NoSuchRoomError:
            self.check(token, address)
            self._by_browser.use(token)
            if not _may_be_everyones(address):
                self._by_address.use(address)
            raise
        # A right code is refused in the same words, or the refusal would tell the two apart.
        if seat.entry is None:
            self.check(token, address)
        return student

    def count_new_room(self, address: str, *, simulated: bool = False) -> None:
        key = f"{address} simulated" if simulated else address
        self._rooms.check(key)
        self._rooms.use(key)

    def check(self, token: str, address: str) -> None:
        """Refuse a newcomer who has tried too many wrong codes."""
        self._by_browser.check(token)
        self._by_address.check(address)


def _may_be_everyones(address: str) -> bool:
    """Behind a proxy that passes no addresses on, one guesser must not shut every class out."""
    try:
        return any(ip_address(address) in ip_network(network) for network in _INTERNAL)
    except ValueError:
        return True
