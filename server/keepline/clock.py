"""Times are seconds since the epoch, to the millisecond, and ISO 8601 on the wire."""

import time
from datetime import UTC, date, datetime

HOUR = 3600.0
DAY = 24 * HOUR
# The last day that every platform can show in any time zone.
_LATEST = datetime(2999, 12, 31, tzinfo=UTC).timestamp()


def now() -> float:
    return round(time.time(), 3)


def local_date(moment: float) -> date:
    return datetime.fromtimestamp(moment).date()


def today() -> date:
    return local_date(now())


def start_of(day: date) -> float:
    """Midnight in the user's time zone."""
    return _timestamp(datetime(day.year, day.month, day.day))


def to_iso(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def is_possible(moment: float) -> bool:
    """Whether it has a date, between the years 100 and 9900."""
    return -5.9e10 < moment < 2.5e11


def from_iso(text: str) -> float:
    """Read a date or a time, in the user's time zone unless it names one. Raises ValueError."""
    return round(_timestamp(datetime.fromisoformat(text.strip())), 3)


def _timestamp(moment: datetime) -> float:
    # Windows has no local time before 1970 or after 3000, so such times are clamped.
    if moment.year < 1971 or moment.year > 2999:
        as_utc = moment.replace(tzinfo=UTC) - datetime.fromtimestamp(0, UTC)
        return min(max(as_utc.total_seconds(), 0.0), _LATEST)
    return moment.timestamp()
