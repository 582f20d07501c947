"""Titles and summaries for the pieces of a rule file, made from its headings and its rules' subjects."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from keepline.exchange.blocks import Block
from keepline.exchange.phrases import (
    balanced,
    fitted,
    heading_phrase,
    is_catch_all,
    is_chinese,
    is_signpost,
    label_of,
    needs_parent,
    plain,
    statement_of,
    topic_of,
)
from keepline.exchange.sections import Piece, Rule
from keepline.memory.metadata import headline
from keepline.memory.orders import is_order

_TITLE = 60
_SUMMARY = 110
_LISTED = 8
_ROLE = re.compile(r"(?i)(?:(?:you are|you['’]re|act as) (?:also )?(?:an? |the )?|你是一?[个位名]?)(.+)")
_FIRM_OPENING = re.compile(r"(?i)(?:always|never) \w+ \w")
# "You can disable…" and "You consistently use…" are orders too, once the "you" is gone.
_YOU = re.compile(r"(?i)^you (?:(?:can|may|will) (?!not)(?:also )?|\w+ly (?=\w)|(?=use |keep |write |follow |prefer ))")
_COMMENT = re.compile(r"(?:#|//|--)\s+(.*\w.*)")
_SHELLS = ("bash", "sh", "shell", "zsh", "console", "powershell")


class Names(NamedTuple):
    titles: tuple[str, ...]  # the best first
    summary: str


def names_for(piece: Piece, *, opens_section: bool) -> Names:
    rules = _telling(piece.rules)
    above = [heading_phrase(heading) for heading in piece.headings] + [*filter(None, map(label_of, piece.leads))]
    trail = [noun_phrase(phrase) for phrase in above if re.search(r"\w", phrase) and not is_catch_all(phrase)]
    label = rules[0].label if len(rules) == 1 else ""
    if not trail or is_catch_all(above[-1]):
        about = is_signpost(rules[0].block) and above
        subject = _about(above[-1]) if about else _subject(rules[0]) or (above[-1] if above else "") or "Imported text"
        titles = _under(trail, subject, always=False)
    elif piece.whole or (opens_section and not label):
        # "Coverage" says little without "Testing" above it, though the document's own title would add nothing.
        terse = len(trail[-1]) < 12 and " " not in trail[-1] and trail[-1].isascii() and len(piece.headings) > 2
        titles = [*_under(trail[:-1], trail[-1], always=terse), *_under(trail, _topics(rules), always=True)[:1]]
    elif label:
        titles = _under(trail, noun_phrase(label), always=len(label) < 20 or len(trail[-1] + label) < _TITLE - 5)
    else:
        titles = _under(trail, _topics(rules), always=True)
    titles = list(dict.fromkeys(map(noun_phrase, filter(None, titles)))) or trail[-1:]
    return Names(tuple(titles), _summary(rules, titles[0]))


def noun_phrase(text: str) -> str:
    phrase = headline(text)[0] if _commands(text) else text
    if not is_order(phrase):
        return phrase
    return f"规则「{phrase}」" if is_chinese(phrase) else f"Rule “{phrase}”"


def described(description: str, title: str) -> str:
    """A summary out of a description that may be worded as an order."""
    summary = _reworded(description) if _commands(description) else description
    return _about(title) if not summary.strip() or is_order(summary) else summary


def _commands(text: str) -> bool:
    return is_order(text) or bool(_FIRM_OPENING.match(text))


def _telling(rules: Sequence[Rule]) -> Sequence[Rule]:
    spoken = [rule for rule in rules if rule.block.shape != "mark"]
    return [rule for rule in spoken if not rule.is_aside] or spoken or rules


def _under(trail: Sequence[str], own: str, *, always: bool) -> list[str]:
    """`own` alone, unless it can't be understood so, and then under each heading above it."""
    parents = [parent for parent in reversed(trail) if not needs_parent(parent) and parent.lower() not in own.lower()]
    under = [_joined(parent, own) for parent in parents if own]
    return under if under and (always or needs_parent(own)) else [fitted(own, _TITLE), *under]


def _joined(parent: str, own: str) -> str:
    own = fitted(own, _TITLE - 15)
    parent = fitted(re.split("：|: ", parent)[0] or parent, _TITLE + 5 - len(own)).removesuffix("…")
    return f"{parent}：{own}" if is_chinese(parent + own) else f"{parent}: {own}"


def _subject(rule: Rule) -> str:
    """A title for one rule."""
    block = rule.block
    if block.shape in ("code", "header", "row"):
        return fitted(_gist(rule), _TITLE - 20)
    if rule.label:
        return noun_phrase(rule.label)
    if statement := _statement(block):
        return _role(statement, _TITLE) or balanced(headline(_YOU.sub("", statement))[0])
    return _subject(rule.children[0]) if rule.children else ""


def _topics(rules: Sequence[Rule]) -> str:
    """What sets some of a section's rules apart from the others."""
    return _listed(map(_topic, rules[:3]), _TITLE * 2 // 3)


def _topic(rule: Rule) -> str:
    statement = _statement(rule.block)
    if rule.block.shape == "row":
        return _cells(rule.block)[0]
    if rule.block.shape == "code":
        return "further example"
    if rule.block.shape == "header" or rule.label or is_chinese(statement):
        return _subject(rule)
    return topic_of(statement) or _subject(rule)


def _summary(rules: Sequence[Rule], title: str) -> str:
    first = rules[0].block
    leading = first.shape == "text" and not label_of(first) and len(_statement(first)) > 40 and not rules[0].children
    summary = fitted(_gist(rules[0]), _SUMMARY) if len(rules) == 1 or leading else _overview(rules, _SUMMARY)
    return summary if re.search(r"\w", summary) and not is_order(summary) else _about(title)


def _overview(rules: Sequence[Rule], width: int) -> str:
    rules = rules[:_LISTED]
    if len(rules) > 2 and all(rule.label for rule in rules):
        return _listed((fitted(_subject(rule), width // 3) for rule in rules), width)
    return _listed((_gist(rule, labelled=True) for rule in rules), width, ";")


def _gist(rule: Rule, *, labelled: bool = False) -> str:
    """What one rule says, as a noun phrase or a plain statement."""
    block = rule.block
    if block.shape == "code":
        return _code_gist(block.text)
    if block.shape == "header":
        keys = _listed((_cells(row.block)[0] for row in rule.children[:_LISTED]), _SUMMARY - 20)
        return f"{_cells(block)[0]}: {keys}" if keys else _listed(_cells(block), _SUMMARY)
    if block.shape == "row":
        return ": ".join(_cells(block)[:2])
    label, children = rule.label, [child for child in rule.children if child.block.shape != "mark"]
    if label and (rest := _after(label, block)):
        said = _reworded(rest) if is_order(rest) or not labelled else rest
        return f"{noun_phrase(label)}: {said}" if labelled or len(said) < 25 else said
    said = noun_phrase(label) or _reworded(_statement(block))
    if not children or len(said) > _SUMMARY // 2:
        return said
    # A line that only introduces a list says less than the list does.
    if not said or is_signpost(block) or (label and not labelled):
        return _overview(children, _SUMMARY)
    introduces = plain(block.text).endswith((":", "：")) and children[0].block.shape != "code"
    return f"{said}: {_overview(children, _SUMMARY - len(said))}" if introduces and not (label and labelled) else said


def _reworded(statement: str) -> str:
    """An order as a noun phrase. Chinese drops its subject anyway, so only a plain command needs rewording."""
    if not statement or (is_chinese(statement) and not is_order(statement)):
        return statement
    return _role(statement, _SUMMARY) or balanced(headline(_YOU.sub("", statement))[1])


def _role(statement: str, width: int) -> str:
    """Many rule files open with "You are an expert in…"."""
    if not (found := _ROLE.match(statement)):
        return ""
    return fitted(f"助手的角色：{found[1]}" if is_chinese(found[1]) else f"Assistant's role: {found[1]}", width)


def _statement(block: Block) -> str:
    statement = statement_of(block)
    return statement if re.search(r"[^\W\d]", statement) and not needs_parent(statement) else ""


def _after(label: str, block: Block) -> str:
    rest = plain(block.text).partition(label)[2]
    rest = re.sub(r"^\s*(?:\([^()]*\)|（[^（）]*）)?(?:[\s:：。–—]|[.-](?=\s|$))*", "", rest)
    return statement_of(block._replace(text=rest))


def _code_gist(code: str) -> str:
    lines = [line.strip() for line in code[:1000].split("\n")]
    language = lines[0].strip("`~ ").partition(" ")[0] if lines[0].startswith(("```", "~~~")) else ""
    lines = [line for line in lines if re.search(r"\w", line) and not line.startswith(("```", "~~~"))]
    comments = [plain(found[1]) for line in lines if (found := _COMMENT.fullmatch(line))]
    if comments and language not in ("md", "markdown"):
        return _listed((_reworded(heading_phrase(comment)) for comment in comments[:_LISTED]), _SUMMARY, ";")
    if language in _SHELLS:
        return "Commands: " + _listed((line.partition(" #")[0].strip("$ ") for line in lines), _SUMMARY - 10, ";")
    if language in ("", "text", "txt", "plaintext") and lines and not re.search("[├└]", code):
        return _reworded(statement_of(Block("text", 0, lines[0])))
    names = re.findall(r"[^\W\d][\w./-]{3,}", " ".join(lines))
    telling = [name for name in names if not name.isalpha() or not name.islower()] or names
    opening = "Layout" if re.search("[├└]", code) else f"Example in {language}" if language else "Example"
    return f"{opening}: {_listed(telling[:4], _SUMMARY - 30)}".removesuffix(": ")


def _cells(row: Block) -> list[str]:
    return [cell for cell in map(plain, row.text.partition("\n")[0].split("|")) if cell] or [""]


def _listed(phrases: Iterable[str], width: int, comma: str = ",") -> str:
    """As many as fit whole."""
    listed = ""
    for phrase in dict.fromkeys(filter(None, phrases)):
        chinese = is_chinese(listed + phrase)
        separator = {",": "、", ";": "；"}[comma] if chinese else f"{comma} "
        if listed and len(listed + separator + phrase) > (width * 2 // 3 if chinese else width):
            break
        listed += separator + phrase if listed else fitted(phrase, width)
    return listed


def _about(title: str) -> str:
    if title.startswith(("About ", "关于")):
        return title
    return f"关于「{title}」的说明" if is_chinese(title) else f"About {title}"
