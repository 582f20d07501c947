"""Remember a stretch of code without keeping its text, and find it again after the file has changed.

A fingerprint is a 24-bit checksum of each line. Spacing, the style of quotes, commas, semicolons and lines of bare
punctuation don't count, so re-indenting, new line endings and most of a formatter's work change nothing.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple
from zlib import crc32

Span = tuple[int, int]  # the first and last line, counted from 1

# Code holds while this share of its lines is left, close together. Short code must keep every line: a note on a few
# lines is likely to be about the very value that changed.
_SURVIVING_SHARE = 0.8
_SHORT_LINES = 12
_MOST_LINES = 120
_MOST_COPIES = 2000
_QUOTES = bytes.maketrans(b"'`", b'""')
_IGNORED = b" \t\f\v,;"
_PUNCTUATION = b'{}[]()<>/*#-="\\'
_FORMAT = re.compile(r"(\d{1,7}):(\d{1,7}):([0-9a-f]{6}):([0-9a-f]{6}):((?:[0-9a-f]{6})+)")


class _Print(NamedTuple):
    length: int  # in lines that count; longer code than _MOST_LINES is sampled
    copies: int  # how often the same lines stood in the file
    before: int  # the neighbouring lines, which tell copies apart
    after: int
    marks: tuple[int, ...]

    @property
    def reach(self) -> int:
        """How far the code may have spread, with lines added within it."""
        return 2 * self.length + 8

    @property
    def needed(self) -> float:
        """How many of the marks must be left for the code to hold."""
        return len(self.marks) * (1 if self.length <= _SHORT_LINES else _SURVIVING_SHARE)


class Code:
    """One file's lines, reduced to what a fingerprint sees."""

    def __init__(self, content: bytes) -> None:
        self._lines = content.translate(_QUOTES, _IGNORED).splitlines()

    def __len__(self) -> int:
        return len(self._lines)

    def fingerprint(self, span: Span) -> str:
        """Empty if the lines hold nothing to recognise them by."""
        numbers, marks = self._marked((1, len(self)))
        inside = [index for index, number in enumerate(numbers) if span[0] <= number <= span[1]]
        if not inside:
            return ""
        start, end = inside[0], inside[-1] + 1
        sample = _sample(marks[start:end])
        copies = len(_copies(marks, sample, end - start))
        before, after = _neighbours(marks, start, end)
        return f"{end - start}:{copies}:{before:06x}:{after:06x}:" + "".join(f"{mark:06x}" for mark in sample)

    def find(self, fingerprint: str, last_seen: Span) -> Span | None:
        """Where the code is now, or None if it is gone or rewritten. A print we can't read is taken on trust."""
        known = _parse(fingerprint)
        if known is None or (known.copies == 1 and _sample(self._marked(last_seen)[1]) == known.marks):
            return last_seen
        numbers, marks = self._marked((1, len(self)))
        starts = _copies(marks, known.marks, known.length)
        if not starts:
            found = _most_alike(marks, known, known.needed)
            return (numbers[found[0]], numbers[found[1]]) if found else None

        def familiarity(start: int) -> int:
            before, after = _neighbours(marks, start, start + known.length)
            return (before == known.before) + (after == known.after)

        start = min(starts, key=lambda start: (-familiarity(start), abs(numbers[start] - last_seen[0])))
        if len(starts) < known.copies and not familiarity(start):
            return None  # One copy went, and none of those left has the remembered neighbours.
        return numbers[start], numbers[start + known.length - 1]

    def successor(self, fingerprint: str, last_seen: Span) -> Span | None:
        """A guess at what replaced rewritten code: what lies between its neighbours, or else what is left of it."""
        known = _parse(fingerprint)
        if known is None:
            return None
        numbers, marks = self._marked((1, len(self)))
        padded = [0, *marks, 0]
        gaps = []
        for start in (index for index in range(len(marks)) if padded[index] == known.before):
            following = padded[start + 1 : start + 2 + known.reach]
            if known.after in following and (length := following.index(known.after)):
                gaps.append((start, start + length - 1))
        nearest = min(gaps, key=lambda gap: abs(numbers[gap[0]] - last_seen[0]), default=None)
        found = nearest or _most_alike(marks, known, len(known.marks) * _SURVIVING_SHARE / 2)
        return (numbers[found[0]], numbers[found[1]]) if found else None

    def resembles(self, fingerprint: str, span: Span) -> bool:
        """Whether enough of the remembered lines are within the span."""
        known = _parse(fingerprint)
        if known is None:
            return True
        shared = Counter(known.marks) & Counter(self._marked(span)[1])
        return shared.total() >= known.needed

    def _marked(self, span: Span) -> tuple[list[int], list[int]]:
        """The numbers and checksums of the lines that count."""
        lines = self._lines
        numbers = [n for n in range(max(span[0], 1), min(span[1], len(lines)) + 1) if lines[n - 1].strip(_PUNCTUATION)]
        return numbers, [crc32(lines[number - 1]) & 0xFFFFFF for number in numbers]


def _parse(fingerprint: str) -> _Print | None:
    match = _FORMAT.fullmatch(fingerprint)
    if not match:
        return None
    length, copies, before, after, digits = match.groups()
    marks = tuple(int(digits[start : start + 6], 16) for start in range(0, len(digits), 6))
    return _Print(max(int(length), 1), int(copies), int(before, 16), int(after, 16), marks)


def _sample(marks: Sequence[int]) -> tuple[int, ...]:
    if len(marks) <= _MOST_LINES:
        return tuple(marks)
    return tuple(marks[step * (len(marks) - 1) // (_MOST_LINES - 1)] for step in range(_MOST_LINES))


def _copies(marks: Sequence[int], sample: tuple[int, ...], length: int) -> list[int]:
    ends = zip(marks, marks[length - 1 :], strict=False)
    likely = (start for start, (first, last) in enumerate(ends) if first == sample[0] and last == sample[-1])
    return [start for start in islice(likely, _MOST_COPIES) if _sample(marks[start : start + length]) == sample]


def _neighbours(marks: Sequence[int], start: int, end: int) -> tuple[int, int]:
    return marks[start - 1] if start else 0, marks[end] if end < len(marks) else 0


def _most_alike(marks: Sequence[int], known: _Print, needed: float) -> tuple[int, int] | None:
    """The tightest window that holds the most remembered lines, if it holds enough. One pass over the file."""
    wanted = Counter(known.marks)
    places = [index for index, mark in enumerate(marks) if mark in wanted]
    held: Counter[int] = Counter()
    shared = left = 0
    best, window = (0, 0), None
    for last in places:
        held[marks[last]] += 1
        shared += held[marks[last]] <= wanted[marks[last]]
        while last - (first := places[left]) >= known.reach or held[marks[first]] > wanted[marks[first]]:
            shared -= held[marks[first]] <= wanted[marks[first]]
            held[marks[first]] -= 1
            left += 1
        if (shared, first - last) > best:
            best, window = (shared, first - last), (first, last)
    return window if best[0] >= needed else None
