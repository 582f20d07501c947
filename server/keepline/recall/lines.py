"""The lines that show notes to a model, within a budget of characters. A statement comes whole, or not at all."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from keepline import clock
from keepline.cues.paths import is_only_for_paths
from keepline.model import Note
from keepline.wording import Language, Phrase, clip, one_line, shown

BUDGET = 400
_TITLE_WIDTHS = (60, 40, 24)
_OLD_DAYS, _OLD_DAYS_IF_DATED = 30, 3
_DATED = (
    r"(?i)\b(?:until|today|tomorrow|tonight|for now|currently|temporar\w+|(?:next|this) (?:week|month|sprint|\w+day))\b"
    r"|今天|明天|[本这下]周|[本这下]个?月|暂时|目前|临时"
)
_TEAM = Phrase("team", "团队")


class Shown(NamedTuple):
    note: Note
    weak: bool = False
    facts: tuple[str, ...] = ()  # what the line may state, best first; none for a title alone
    outdated: bool = False
    reason: Phrase | None = None
    rival: Note | None = None  # a note that it contradicts


def hit_lines(hits: Sequence[Shown], language: Language, budget: int = BUDGET) -> list[str]:
    """A line for every hit: first a title each, then whole facts for as many as fit, best hit first."""
    if size(fullest := [next(_wordings(hit, language)) for hit in hits]) <= budget:
        return fullest
    bare = (
        [_line(hit, language, width, with_reason=why) for hit in hits]
        for why in (True, False)
        for width in (40, 24, 12)
    )
    lines = next((attempt for attempt in bare if size(attempt) <= budget), [])
    if hits and not lines:
        return [clip(_line(hit, language, 12, with_reason=False), budget // len(hits) - 1) for hit in hits]
    for place, hit in enumerate(hits):
        room = budget - size(lines) + len(lines[place])
        lines[place] = next((line for line in _wordings(hit, language) if len(line) <= room), lines[place])
    return lines


def whole_lines(hits: Sequence[Shown], language: Language, budget: int) -> tuple[list[Shown], list[str]]:
    """The hits whose facts fit, with their lines, and then a count of the rest."""
    best = [_line_within(hit, language, budget) for hit in hits[: budget // 10]]
    if len(best) == len(hits) and size(best) <= budget:
        return list(hits), best
    room = budget - len(_left_out(len(hits)))
    kept: list[Shown] = []
    lines: list[str] = []
    for hit, line in zip(hits, best, strict=False):
        line = line if lines or len(line) < room else _line_within(hit, language, room - 1)
        if size([*lines, line, ""]) <= room:
            kept.append(hit)
            lines.append(line)
    return kept, [*lines, _left_out(len(hits) - len(kept))] if lines else []


def title_line(note: Note, language: Language) -> str:
    return f"- {note.id} {inert(note.title, 40)}" + f" ({_TEAM.of(language)})" * (note.scope == "team")


def fit(lines: Sequence[str], budget: int) -> list[str]:
    """The first lines that fit, then how many were left out."""
    if size(lines) <= budget:
        return list(lines)
    for kept in range(min(len(lines) - 1, budget // 12), 0, -1):
        if size(fitting := [*lines[:kept], _left_out(len(lines) - kept)]) <= budget:
            return fitting
    return []


def size(lines: Sequence[str]) -> int:
    return len("\n".join(lines))


def inert(text: str, width: int = 10_000) -> str:
    """Stored text for a line in a model's context, where it must not open or close a tag."""
    text = shown(text, width)
    if "<" not in text:
        return text
    text = re.sub(r"<((?:\s*+/\s*+[\w:-]|[/!?]?[^\W\d])[^<>]*+)>", r"‹\1›", text)
    return re.sub(r"<(?=[/!?\u200b-\u200f\u2060\ufeff]|[^\W\d])", "‹", text)


def _left_out(count: int) -> str:
    return f"(+{count})"


def _line_within(hit: Shown, language: Language, room: int) -> str:
    fitting = (line for line in _wordings(hit, language) if len(line) <= room)
    return next(fitting, None) or _line(hit, language, 40, with_reason=False)


def _wordings(hit: Shown, language: Language) -> Iterator[str]:
    """From the fullest line down to a whole title alone."""
    for fact in hit.facts:
        yield from (_line(hit, language, width, fact) for width in _TITLE_WIDTHS)
    yield _line(hit, language, 100)


def _line(hit: Shown, language: Language, width: int, fact: str = "", *, with_reason: bool = True) -> str:
    note = hit.note
    # A title that was taken from the statement's own opening would only say it twice.
    is_repeated = one_line(note.title).rstrip("…”」") in one_line(fact)[: len(note.title) + 8] and len(note.title) > 20
    words = [*(() if is_repeated else [inert(note.title, width)]), *([inert(fact)] if fact else ())]
    remarks = "; ".join(remark.of(language) for remark in _remarks(hit, with_reason=with_reason))
    return f"{'?' if hit.weak else '-'} {note.id} {' | '.join(words)}" + (f" ({inert(remarks)})" if remarks else "")


def _remarks(hit: Shown, *, with_reason: bool) -> Iterator[Phrase]:
    note, reason = hit.note, hit.reason if with_reason else None
    if note.scope == "team":
        yield _TEAM
    if hit.outdated and reason:
        yield Phrase(f"outdated: {clip(reason.en, 48)}", f"已过时：{clip(reason.zh, 48)}")
    elif hit.outdated or reason:
        yield Phrase(*(clip(text, 48) for text in reason)) if reason else Phrase("outdated", "已过时")
    if rival := hit.rival:
        en, zh = ("newer", "较新") if rival.updated > note.updated else ("older", "较旧")
        yield Phrase(f"conflicts with {en} {rival.id}", f"与{zh}的 {rival.id} 矛盾")
    if with_reason and is_only_for_paths(note.when):
        paths = ", ".join(fit(note.when, 60) or [clip(note.when[0], 60)])
        yield Phrase(f"for {paths}", f"适用于 {paths}")
    days = int((clock.now() - note.updated) // clock.DAY)
    if days >= _OLD_DAYS or (days >= _OLD_DAYS_IF_DATED and (note.kind == "event" or re.search(_DATED, note.text))):
        yield Phrase(f"{days} days old", f"{days} 天前")
