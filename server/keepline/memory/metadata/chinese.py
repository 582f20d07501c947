"""Rewords a Chinese sentence as a headline or a summary. An order becomes a noun phrase.

Widths are given for Latin letters; a Chinese character takes the room of two.
"""

from keepline.guard.patterns import lazy


def title_of(sentence: str, width: int) -> str:
    return _shortened(_without_commands(sentence), width)


def summary_of(sentence: str, width: int) -> str:
    plain = _without_commands(sentence)
    phrase = _shortened(plain, width)
    if plain == sentence and not _INSTRUCTION().search(phrase):
        return phrase
    before, after = (" " if edge.isascii() else "" for edge in (phrase[:1], phrase[-1:]))
    return f"关于{before}{phrase.replace('，', '、')}{after}的约定"


def _without_commands(sentence: str) -> str:
    return _URGING().sub("", _FORBIDDING().sub("不", sentence)).strip("，, 了吧啊哦") or sentence


def _shortened(phrase: str, width: int) -> str:
    """Whole if it nearly fits; else as many clauses as do, and failing that as many characters."""
    limit = width * 3 // 2
    if _room(phrase) <= width * 5 // 4:
        return phrase
    ends = [match.start() for match in _CLAUSE_END().finditer(phrase[:limit])]
    if fitting := [end for end in ends if width // 2 <= _room(phrase[:end]) <= limit]:
        return phrase[: fitting[-1]].rstrip()
    kept = ""
    for piece in _PIECE().findall(phrase[: limit + 1]):
        if kept and _room(kept + piece) > limit:
            return kept.rstrip("，、 的在和与把用是") + "…"
        kept += piece
    return kept


def _room(text: str) -> int:
    return sum(1 if character.isascii() else 2 for character in text)


_CLAUSE_START = r"(?:^|(?<=[，,；：、 ]))"
_FORBIDDING = lazy(
    rf"(?:千万|绝对|一定|永远)?(?:请勿|切勿|不要|不许|不准|严禁|{_CLAUSE_START}(?:都?别(?![名人的处])|禁止))再?"
)
_URGING = lazy(
    rf"你?(?:务必|一定要|必须要?)|记得|{_CLAUSE_START}(?:请你?(?![求假帖])|你(?:需要|应该|要|得)|都要?(?=[用不])|要(?![求点素是么]))"
)
_INSTRUCTION = lazy(r"^(?:[先用把不]|使用|运行|执行|忽略|确保|优先|统一|总是|始终|避免)")
_CLAUSE_END = lazy(r"[，；（]|[,;] ")
_PIECE = lazy(r"[!-~]+|.")
