"""Typed fields of a record that came from a file."""

import re
from collections.abc import Callable, Mapping
from pathlib import PureWindowsPath
from typing import Any, TypeVar

from keepline import clock
from keepline.guard.credentials import find_credential
from keepline.guard.screen import screen
from keepline.memory.checks import check_length
from keepline.model import MAX_TITLE
from keepline.wording import Refusal, one_line, storable

Value = TypeVar("Value")

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,7}")
_HASHES = {
    "commit": re.compile(r"[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64}"),
    "digest": re.compile(r"[0-9a-f]{12}(?:\.[0-9a-f]{12}){3}"),
    "fingerprint": re.compile(r"\d{1,7}:\d{1,7}(?::[0-9a-f]{6}){2}:[0-9a-f]{6,2000}"),
}
_LONGEST_LABEL = 1024
_LARGEST_COUNT = 2**31
_MILLISECONDS_FROM = 1e11


class Fields:
    """One record. CSV and XML give every value as text, so text is taken wherever it can be understood."""

    def __init__(self, record: Any, redact: bool) -> None:
        if not isinstance(record, Mapping):
            raise Refusal("invalid", "it is not an object", "不是对象")
        self.values: Mapping[str, Any] = record
        self._redact = redact and not self.flag("verbatim")

    def parsed(self, name: str, parse: Callable[[Any], Value], expected: str) -> Value | None:
        value = self.values.get(name)
        if value is None or value == "":
            return None
        try:
            return parse(value)
        except (ValueError, TypeError, KeyError, OverflowError, OSError):
            raise Refusal("invalid", f"{name} should be {expected}", f"{name} 应为 {expected}") from None

    def text(self, name: str) -> str:
        return self.parsed(name, _text, "text") or ""

    def texts(self, name: str) -> tuple[str, ...]:
        listed = self.parsed(name, _texts, "a list of text") or ()
        return tuple(dict.fromkeys(filter(None, map(one_line, listed))))

    def passages(self, name: str) -> list[str]:
        return (
            self.parsed(name, lambda value: [value] if isinstance(value, str) else _texts(value), "a list of text")
            or []
        )

    def label(self, name: str, limit: int = _LONGEST_LABEL) -> str:
        """Text that is screened here, since no later check looks at it."""
        return self._screened(name, self.text(name), limit, redact=self._redact)

    def derived(self, name: str) -> tuple[str, ...]:
        """Words that were picked from the note. One that looks like a secret out of its sentence is only dropped."""
        kept = (text for text in self.texts(name) if len(text) <= MAX_TITLE and not find_credential(text))
        return tuple(screen(name, text, redact=self._redact).text for text in kept)

    def path(self, name: str, text: str) -> str:
        if not text:
            return ""
        shape = PureWindowsPath(text)
        if shape.anchor or ".." in shape.parts:
            raise Refusal("invalid", f"{name} points outside the work tree", f"{name} 指向工作区之外")
        return self._screened(name, text, _LONGEST_LABEL, redact=False)

    def id(self, name: str) -> str:
        """Empty for an id that could not be ours."""
        return text if _ID.fullmatch(text := self.text(name)) else ""

    def hashes(self, name: str) -> str:
        """Our own hashes look like secrets to the guard, so they are known by their shape. Anything else is dropped."""
        return text if _HASHES[name].fullmatch(text := self.text(name)) else ""

    def choice(self, name: str, choices: tuple[Value, ...]) -> Value:
        known = {str(choice): choice for choice in choices}
        return self.parsed(name, lambda value: known[_text(value).strip().lower()], " | ".join(known)) or choices[0]

    def flag(self, name: str) -> bool:
        known = {"true": True, "false": False, "1": True, "0": False, "yes": True, "no": False}
        return bool(self.parsed(name, lambda value: known[str(value).strip().lower()], "true | false"))

    def count(self, name: str) -> int:
        return self.parsed(name, lambda value: int(_between(value, _LARGEST_COUNT)), "0, 1, 2…") or 0

    def fraction(self, name: str) -> float | None:
        return self.parsed(name, lambda value: _between(value, 1), "0–1")

    def time(self, name: str) -> float | None:
        return self.parsed(name, _time, "ISO 8601 (2025-03-31T09:00:00Z)")

    def lines(self, name: str) -> tuple[int, int] | None:
        return self.parsed(name, _lines, "[first, last]")

    def record(self, name: str) -> "Fields":
        value = self.values.get(name)
        return Fields(value if isinstance(value, Mapping) else {}, self._redact)

    def records(self, name: str) -> list["Fields"]:
        return [Fields(record, self._redact) for record in self.parsed(name, _list, "a list") or ()]

    @staticmethod
    def _screened(name: str, text: str, limit: int, *, redact: bool) -> str:
        check_length(name, text, limit)
        return screen(name, text, redact=redact).text if text else ""


def _text(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise TypeError
    return storable(str(value))


def _texts(value: Any) -> list[str]:
    return _text(value).split(",") if isinstance(value, str) else [_text(item) for item in _list(value)]


def _list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _between(value: Any, most: float) -> float:
    if not 0 <= float(value) <= most:
        raise ValueError
    return float(value)


def _lines(value: Any) -> tuple[int, int]:
    first, last = (int(_between(number, _LARGEST_COUNT)) for number in _list(value))
    if not 1 <= first <= last:
        raise ValueError
    return first, last


def _time(value: Any) -> float:
    if isinstance(value, int | float):
        value = clock.to_iso(value / 1000 if value > _MILLISECONDS_FROM else value)
    return clock.from_iso(_text(value))
