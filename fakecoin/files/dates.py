"""Dates, which only serve to put trials in order."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from fakecoin.files.vocabulary import MONTH_NAME, MONTHS

_DATE = re.compile(
    r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})(?:[ ,_T]+(\d\d?)[:.-](\d\d)(?:[:.-](\d\d))? ?([AP]M)?)?",
    re.IGNORECASE,
)
_NAMED_MONTH = re.compile(
    rf"^(?:(\d\d?)[ .-]+)?({MONTH_NAME})[ .-]+(?(1)|(\d\d?),? )(\d{{4}})", re.IGNORECASE
)


def read_dates(cells: Sequence[str]) -> list[datetime | None] | None:
    """The date in each cell that is filled, or None if any is unreadable or could be two dates.

    >>> read_dates(["05/03/2024 11:14", "13/03/2024"])[0].month
    3
    >>> read_dates(["05/03/2024 11:14"]) is None
    True
    """
    readings = []
    for day_first in True, False:
        try:
            readings.append([_date(cell, day_first) if cell else None for cell in cells])
        except (ValueError, OverflowError):
            continue
    return readings[0] if readings and readings[0] == readings[-1] else None


def _date(cell: str, day_first: bool) -> datetime:
    parts = _DATE.fullmatch(_NAMED_MONTH.sub(_year_first, cell))
    if parts is None:
        date = datetime.fromisoformat(cell)
        return date.astimezone(UTC).replace(tzinfo=None) if date.tzinfo else date
    first, second, third, hour, minute, second_of_minute = (int(n or 0) for n in parts.groups()[:6])
    if parts[7]:
        hour = hour % 12 + 12 * (parts[7].upper() == "PM")
    if len(parts[1]) == 4:
        year, month, day = first, second, third
    else:
        year = third if third > 99 else 2000 + third
        day, month = (first, second) if day_first else (second, first)
    return datetime(year, month, day, hour, minute, second_of_minute)


def _year_first(named: re.Match[str]) -> str:
    day, month, day_after_month, year = named.groups()
    return f"{year}-{MONTHS.index(month[:3].lower()) + 1}-{day or day_after_month}"
