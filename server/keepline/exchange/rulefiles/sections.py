"""Blocks gathered into note-sized pieces: a small section whole, a long one by its rules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from keepline.describe.blocks import MAX_BLOCK, Block, heading_phrase, section_tag, shortened, words_of_name
from keepline.describe.headlines import warns
from keepline.text.prose import bare, is_unspaced, plain

_SMALL_SECTION = 1400
_LARGE_RULE = 1800  # beyond this a rule is split among its sub-items
_LABELLED_RULE = 300  # from this size a rule with a label of its own is a note of its own
_BUNDLE = 1000
_SCRAP = 200  # too little to start a bundle with
_REPEATED_LEAD = 400
_CAPTION = 50  # a line this short, above a list, is its title
_BANNER = re.compile(r"={2,}+[^=\n]{1,60}+={2,}+\s*+")
_TERSE_STEP = 40
_TAG_LEVEL = 7
_STEP = re.compile(r"\s*\d+[.)、]")
_ANNOUNCES = re.compile(r"(?i)\b(?:following|these|below)\b[^.]{0,60}\W*$|(?:如下|以下|下列)[^。]{0,20}\W*$")
_CATCH_ALL = re.compile(
    r"(?i)(?:(?:my|our|the|general|project|repo(?:sitory)?|global|core|key|important|critical|basic|other|additional"
    r"|personal|user|team|house|golden|ground|hard|cursor|copilot|claude|code|agents?|ai|github|custom"
    r"|and|for|&)\b[ -]*)*"
    r"(?:rules?|guidelines?|instructions?|notes?|conventions?|preferences|memory|memories|reminders|misc(?:ellaneous)?"
    r"|gotchas|lessons(?: learned)?|general|important|other|\w+\.mdc?|claude|agents)"
    r"|(?:项目|通用|全局|基本|其他|重要|核心|个人)*(?:规则|规范|约定|须知|注意事项|备忘|记忆|偏好|其他)"
)


@dataclass
class Rule:
    """A block with all that belongs to it: sub-items, the list after its colon, its example, its table's rows."""

    block: Block
    children: list["Rule"] = field(default_factory=list)
    marks: list[Block] = field(default_factory=list)  # those that come straight after its block

    def blocks(self) -> Iterator[Block]:
        yield self.block
        yield from self.marks
        for child in self.children:
            yield from child.blocks()

    @property
    def label(self) -> str:
        """The subject that it names for itself, if any."""
        is_caption = _is_caption(self.block) or _is_numbered_caption(self.block)
        captioned = self.children and is_caption and ":" not in self.block.text
        return self.block.label or (heading_phrase(self.block.text) if captioned else "")

    @property
    def is_aside(self) -> bool:
        """Whether it is too slight for a note, and so goes with its neighbour."""
        return self.block.shape == "mark" or (
            not self.children and (self.block.is_signpost or _is_title_like(self.block))
        )

    @property
    def size(self) -> int:
        return sum(len(block.text) for block in self.blocks())


class Piece(NamedTuple):
    headings: tuple[str, ...]
    leads: tuple[Block, ...]  # what introduces the rules, repeated in each piece that needs it
    rules: tuple[Rule, ...]
    line: int
    part: int = 0  # its place among the pieces of a long section, from 1
    outer: int = 0  # how many of the headings, such as the document's title, would add nothing to its own

    def blocks(self) -> list[Block]:
        return [*self.leads, *(block for rule in self.rules for block in rule.blocks())]


class _Section(NamedTuple):
    headings: tuple[Block, ...]
    blocks: list[Block]


def pieces_of(blocks: Iterable[Block]) -> Iterator[Piece]:
    sections = _sections(blocks)
    tops = {section.headings[0] for section in sections if section.headings}
    titled = len(tops) == 1 and min(tops).depth <= 1
    for section in sections:
        headings = tuple(heading.text for heading in section.headings if heading.text)
        tagged = bool(headings) and section.headings[-1].depth == _TAG_LEVEL
        outer = len(headings) - 1 if tagged else int(titled)
        rules = _rules_of(part for block in section.blocks for part in shortened(block))
        # Under "Rules", or under nothing, neighbours have no subject in common.
        unrelated = not headings or is_catch_all(headings[-1])
        if not unrelated and sum(rule.size for rule in rules) <= _SMALL_SECTION:
            groups: list[_Group] = [((), tuple(rules))]
        else:
            groups = list(_groups(rules, (), unrelated=unrelated))
        for index, (leads, group) in enumerate(groups):
            whole = len(groups) == 1
            line = section.headings[-1].line if whole and section.headings else group[0].block.line
            line = line if index or not leads else leads[0].line
            yield Piece(headings, leads, group, line, 0 if whole else index + 1, outer)


def _rules_of(blocks: Iterable[Block]) -> list[Rule]:
    rules: list[Rule] = []
    open_rules: list[Rule] = []
    for block in blocks:
        if block.shape == "mark" and open_rules and _has_room(open_rules[-1], block):
            open_rules[-1].marks.append(block)
            continue
        while open_rules and (_is_chained(block, open_rules) or not _belongs(block, open_rules[-1])):
            open_rules.pop()
        rule = Rule(block)
        (open_rules[-1].children if open_rules else rules).append(rule)
        open_rules.append(rule)
    return rules


def is_step(block: Block) -> bool:
    return bool(_STEP.match(block.text))


def _is_chained(block: Block, open_rules: Sequence[Rule]) -> bool:
    """Lines that each look like a title are a list, not a ladder of subtitles."""
    return [block.shape, *(rule.block.shape for rule in open_rules[-2:])] == ["text"] * 3


def _has_room(rule: Rule, mark: Block) -> bool:
    return sum(len(block.text) for block in (rule.block, *rule.marks, mark)) <= MAX_BLOCK


def _belongs(block: Block, rule: Rule) -> bool:
    above = rule.block
    if above.shape == "header":
        return block.shape == "row"
    if _forbids_what_follows(above) and block.shape == "item" and block.depth == 1:
        return True
    if _is_numbered_caption(above) and block.shape == "item" and block.depth == 1:
        return not is_step(block)
    if above.shape == "item":
        # An example is often left unindented under its bullet.
        return block.is_inside(above) or (block.shape == "code" and above.depth == 1)
    if above.shape != "text" or block.depth < above.depth or (block.shape == "item" and block.depth == above.depth):
        return False
    if block.shape == "text":
        # A lead-in, or a heading without its `#`, takes the paragraph after it.
        last = rule.children[-1].block if rule.children else None
        same_paragraph = last is None or (last.shape == "text" and not last.text.endswith("\n\n"))
        return same_paragraph and not block.introduces and (above.introduces or _is_title_like(above))
    return block.shape == "code" or (block.shape != "mark" and (_is_caption(above) or above.introduces))


def _forbids_what_follows(block: Block) -> bool:
    """As in "Do none of the following.". Apart from it, the bullets would read as advice."""
    return block.shape == "text" and not block.depth and bool(_ANNOUNCES.search(block.text)) and warns(block.text)


def _is_numbered_caption(block: Block) -> bool:
    """As "2. Code style" is, above bullets that are not indented under it."""
    if block.shape != "item" or block.depth != 1 or not is_step(block) or len(block.text.split()) > 4:
        return False
    return warns(block.text) or not block.text.rstrip().endswith(tuple(".!。！"))


def _is_caption(block: Block) -> bool:
    return block.shape == "text" and len(block.text) < _CAPTION and not block.text.rstrip().endswith(tuple(".!。！"))


def _is_title_like(block: Block) -> bool:
    """Whether a line reads as a heading that lacks its `#`."""
    if block.shape != "text" or is_unspaced(block.text):
        return False
    words = bare(plain(block.text)).split()
    if not 0 < len(words) <= 5 or not words[-1][-1].isalnum():
        return False
    set_apart = len(words) <= 3 and block.text.endswith("\n\n")
    return words[0].lower() not in ("use", "no", "never", "always") and (
        set_apart or all(not word.islower() for word in words if len(word) > 4)
    )


def is_catch_all(heading: str) -> bool:
    """Whether a heading, like "Project rules", says nothing of the subject."""
    return bool(_CATCH_ALL.fullmatch(bare(heading_phrase(heading))))


def _sections(blocks: Iterable[Block]) -> list[_Section]:
    sections = [_Section((), [])]
    for block in blocks:
        trail = sections[-1].headings
        tag = section_tag(block)
        if block.shape == "heading":
            banner = _take_banner(sections[-1].blocks)
            _open(sections, block)
            sections[-1].blocks.extend(banner)
        elif tag and tag[1]:
            _open(sections, Block("heading", block.line, words_of_name(tag[0]), _TAG_LEVEL))
            sections[-1].blocks.append(block)
        else:
            sections[-1].blocks.append(block)
            if tag and trail and trail[-1].depth == _TAG_LEVEL:
                sections.append(_Section(trail[:-1], []))
    _close(sections, 0)
    return _without_bare_marks(sections)


def _take_banner(blocks: list[Block]) -> list[Block]:
    """A line like `=== php rules ===` above a heading announces that section, and says nothing of the one before."""
    last = next((place for place in reversed(range(len(blocks))) if blocks[place].shape != "mark"), None)
    if last is None or blocks[last].shape != "text" or not _BANNER.fullmatch(blocks[last].text):
        return []
    return [blocks.pop(last)._replace(shape="mark")]


def _open(sections: list[_Section], heading: Block) -> None:
    trail = tuple(above for above in sections[-1].headings if above.depth < heading.depth)
    _close(sections, heading.depth)
    sections.append(_Section((*trail, heading), []))


def _close(sections: list[_Section], next_level: int) -> None:
    """A heading with nothing under it is a statement, as in files that write each rule as a `#` comment."""
    while next_level < _TAG_LEVEL and _is_empty_tag(sections[-1]):
        tags = sections.pop().blocks
        sections[-1].blocks.extend(tags)
    headings, blocks = sections[-1]
    if not headings or not headings[-1].text or not next_level <= headings[-1].depth < _TAG_LEVEL or _says(blocks):
        return
    if len(sections) > 1 and sections[-2].headings[: len(headings)] == headings:
        return  # Only what was left of a section after a closing tag.
    sections.pop()
    if sections[-1].headings != headings[:-1]:
        sections.append(_Section(headings[:-1], []))
    sections[-1].blocks.extend([Block("text", headings[-1].line, headings[-1].text + "\n\n"), *blocks])


def _is_empty_tag(section: _Section) -> bool:
    return bool(section.headings) and section.headings[-1].depth == _TAG_LEVEL and not _says(section.blocks)


def _without_bare_marks(sections: Sequence[_Section]) -> list[_Section]:
    kept: list[_Section] = []
    waiting: list[Block] = []
    for headings, blocks in sections:
        if len(blocks) == 1 and not any(heading.depth for heading in headings) and _is_caption(blocks[0]):
            blocks = [blocks[0]._replace(shape="mark")]  # the document's title
        waiting += blocks
        if _says(blocks):
            kept.append(_Section(headings, waiting))
            waiting = []
    if kept:
        kept[-1].blocks.extend(waiting)
    elif any(not block.text.lstrip().startswith("@") and re.search(r"\w", block.text) for block in waiting):
        kept.append(_Section((), waiting))
    return kept


def _says(blocks: Iterable[Block]) -> bool:
    return any(block.shape != "mark" for block in blocks)


_Group = tuple[tuple[Block, ...], tuple[Rule, ...]]


def _groups(rules: Sequence[Rule], leads: tuple[Block, ...], *, unrelated: bool) -> Iterator[_Group]:
    bundle: list[Rule] = []
    size, full, idle = 0, False, True
    remaining = sum(rule.size for rule in rules)
    for rule in rules:
        aside = rule.is_aside
        divided = rule.size > _LARGE_RULE and bool(rule.children)
        alone = not aside and _stands_alone(rule, unrelated=unrelated)
        stretch = aside or idle or remaining < _SCRAP or is_step(rule.block)
        crowded = size + rule.size > (MAX_BLOCK if stretch else _BUNDLE)
        if bundle and divided and idle and size < _SCRAP:
            rule = Rule(rule.block, [*bundle, *rule.children], rule.marks)
            bundle, size = [], 0
        elif bundle and (divided or crowded or (not idle and not aside and (alone or full))):
            yield leads, tuple(bundle)
            bundle, size, full, idle = [], 0, False, True
        remaining -= rule.size
        if divided:
            yield from _divided(rule, leads)
        else:
            bundle.append(rule)
            size, full, idle = size + rule.size, full or alone, idle and aside
    if bundle:
        yield leads, tuple(bundle)


def _stands_alone(rule: Rule, *, unrelated: bool) -> bool:
    if is_step(rule.block):
        # Numbered rules stand alone like any others, but the terse steps of a procedure stay together.
        return unrelated and rule.size >= _TERSE_STEP
    return unrelated or (rule.size >= _LABELLED_RULE and bool(rule.label))


def _divided(rule: Rule, leads: tuple[Block, ...]) -> Iterator[_Group]:
    deeper = (*leads, rule.block, *rule.marks)
    if sum(len(lead.text) for lead in deeper) <= _REPEATED_LEAD:
        return _groups(rule.children, deeper, unrelated=False)
    return _groups([Rule(rule.block, marks=rule.marks), *rule.children], leads, unrelated=False)
