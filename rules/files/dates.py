"""Points in time, as people and programs write them."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from rules.files.spelled import as_text
from rules.files.text import shown

Order = Literal["day", "month"]

_ADVICE = "write it like 2026-01-31 or 2026-01-31T14:30:00Z"
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNIX_TIME = re.compile(r"(\d{10})(?:\.(\d+)|(\d{3}|\d{6}|\d{9}))?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:,? (?:at )?|t)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?)"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?P<offset>[+-]\d\d(?::?\d\d)?)?(?: utc| \([a-z ]+\))?$"
)


@dataclass
class DateReader:
    """Reads the dates of one file, and learns from them whether it puts day or month first."""

    order: Order | None = None
    orders_seen: set[Order] = field(default_factory=set)
    met_ambiguous: bool = False

    def __call__(self, cell: Any) -> datetime:
        text = as_text(cell).strip()
        try:
            moment = self._parse(text)
        except (ValueError, OverflowError):
            raise ValueError(f"{shown(text)} is not understood as a date; {_ADVICE}") from None
        if moment is None:
            self.met_ambiguous = True
            raise ValueError(f"{shown(text)} could have the day or the month first; {_ADVICE}")
        return moment

    def _parse(self, text: str) -> datetime | None:
        if unix := _UNIX_TIME.fullmatch(text):
            return _EPOCH + timedelta(seconds=float(f"{unix[1]}.{unix[2] or unix[3] or 0}"))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            if (iso := self._as_iso(" ".join(text.lower().split()))) is None:
                return None
            moment = datetime.fromisoformat(iso)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)

    def _as_iso(self, text: str) -> str | None:
        text, clock = _WEEKDAY.sub("", text), ""
        if time := _TIME.search(text):
            text, clock = text[: time.start()], _clock(time)
        if (parts := self._year_month_day(text)) is None:
            return None
        year, month, day = parts
        return f"{'20' + year if len(year) == 2 else year}-{month:0>2}-{day:0>2}{clock}"

    def _year_month_day(self, text: str) -> tuple[str, str, str] | None:
        first, second, third = re.split(r"[ ,./-]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
        if first.isalpha():
            return third, _month(first), second
        if len(first) == 4:
            return first, _month(second), third
        if second.isalpha() or "." in text or int(first) == int(second):
            return third, _month(second), first
        if (order := self._order_of(int(first), int(second))) is None:
            return None
        return (third, second, first) if order == "day" else (third, first, second)

    def _order_of(self, first: int, second: int) -> Order | None:
        if max(first, second) <= 12:
            return self.order
        order: Order = "day" if first > 12 else "month"
        self.orders_seen.add(order)
        return order


def _month(name: str) -> str:
    """The number of a month, from its name or at least three letters of it."""
    numbers = (n for n, month in enumerate(_MONTHS, 1) if len(name) > 2 and month.startswith(name))
    return str(next(numbers, name))


def _clock(time: re.Match[str]) -> str:
    hour = int(time["hour"])
    if time["half"] and hour <= 12:
        hour = hour % 12 + (12 if time["half"] == "p" else 0)
    return f"T{hour:02}{time['rest']}{time['offset'] or ''}"
