"""The YAML above a Markdown file. Rule files write `globs: **/*.ts`, which is not YAML, so such values are quoted."""

import io
import json
import re
from collections.abc import Collection, Mapping
from textwrap import dedent
from typing import Any, NamedTuple

from keepline.wording import Refusal

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_KEY = r"""["']?\w[\w.-]*+["']?[ \t]*+:(?!//)"""
_OPENS_WITH_KEY = re.compile(rf"(?:\s|#.*)*+(?:{_KEY}|\? |<<:|\Z)")
_ENTRY = re.compile(rf"^(?={_KEY})", re.MULTILINE)
_VALUE = re.compile(rf"^({_KEY}|[ \t]*+-(?= ))[ \t]*+(?!#)(\S.*?)((?<=\S)[ \t]++(?:#.*)?)?$", re.MULTILINE)
_GLOB = re.compile(r"[@`%]|\*(?![\w-]+$)|![^!]|\{(?!\}|.*: )|\[[^]]*+\](?!.*\]$)[^\s,]")
_FLOW_ITEM = re.compile(r""""(?:\\.|[^"\\])*+"|'[^']*+'|(?![\s,])(?:\{[^{}]*+\}|[^,])++""")
_PLAIN = r"""\w(?:[\w./*@=+-]|[:#](?=\w)| (?=[\w./*@=+-]))*+|'[^'\n]*+'|"[^"\\\n]*+(?:")"""
_FLAT = re.compile(rf"(\w+):(?: ({_PLAIN})| \[((?:(?:{_PLAIN})(?:, |(?=\])))++)\]|((?:\n  - (?:{_PLAIN}))++))\n")
_MOST_ENTRIES = 50
_LONGEST = 64 * 1024
_MOST_BRACKETS = 200  # the parser slows with the square of their depth


class FrontMatter(NamedTuple):
    fields: dict[str, Any]  # every scalar is text, as it was written, or None
    text: str = ""
    lines: int = 0  # how many lines of the file it takes
    bad_line: int = 0  # where it is not YAML; the entries that are have been read all the same

    def get(self, *keys: str) -> str:
        """The first of these keys that has a value, in any case and one level down too. A list is joined by commas."""
        nested = [pair for value in self.fields.values() if isinstance(value, dict) for pair in value.items()]
        known = {str(key).lower(): value for key, value in (*nested, *self.fields.items()) if value}
        value = next((known[key] for key in keys if key in known), "")
        listed = value if isinstance(value, list) else [value]
        return ", ".join(item.strip() for item in listed if isinstance(item, str))

    def items(self, key: str) -> tuple[str, ...]:
        return tuple(filter(None, (item.strip(" \"'") for item in self.get(key).split(","))))


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Prose that merely stands between two rulers is no front matter."""
    found = _FRONT_MATTER.match(text, 0, _LONGEST)
    if not found or not _OPENS_WITH_KEY.match(found[1]):
        return FrontMatter({}), text
    fields, bad_line = (flat, 0) if (flat := _flat(found[1])) else _parsed(found[1])
    if bad_line:
        bad_line += text.count("\n", 0, found.start(1))
        for entry in _ENTRY.split(dedent(found[1]))[:_MOST_ENTRIES]:
            key, _, value = entry.partition(":")
            parsed, is_bad = _parsed(entry)
            fields |= {key.strip(): " ".join(value.split())} if is_bad else parsed
    fields = {key: None if value in ("", "~", "null") else value for key, value in fields.items()}
    return FrontMatter(fields, found[1], found[0].count("\n"), bad_line), text[found.end() :]


def write_front_matter(fields: Mapping[str, Any], over: str = "", first: Collection[str] = ()) -> str:
    """`over` with these fields set, or removed if None; other keys and comments stay.

    A tuple takes one line. A new key goes at the end, unless `first` names it.
    """
    from ruamel.yaml import YAML
    from ruamel.yaml.comments import CommentedMap, CommentedSeq
    from ruamel.yaml.error import YAMLError
    from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted

    yaml, written = YAML(pure=True), io.StringIO()
    yaml.preserve_quotes, yaml.width = True, _LONGEST
    yaml.indent(sequence=4, offset=2)
    try:
        document = (yaml.load(_quoted(over)) if over else None) or CommentedMap()
    except (YAMLError, ValueError, IndexError):  # such as the date 2027-13-45, which our reader takes for text
        raise Refusal(
            "invalid",
            "its front matter holds a date, a number or a tag that YAML rejects; put that value in quotes",
            "开头的字段中有 YAML 无法接受的日期、数字或标签，请给该值加上引号",
        ) from None
    for key, value in fields.items():
        old = document.get(key)
        if over and key in first and key not in document:
            document.insert(0, key, None)
        if isinstance(value, tuple):
            value = tuple(item if re.fullmatch(_PLAIN, item) and "*" not in item else Quoted(item) for item in value)
        if value is None and over:
            document.pop(key, None)
        elif isinstance(value, tuple | list) and isinstance(old, CommentedSeq) and value:
            for place in reversed([place for place, item in enumerate(old) if item not in value]):
                del old[place]
            old.extend(item for item in value if item not in old)
            old.sort(key=value.index)  # each item takes its comment along
        elif isinstance(value, tuple):
            document[key] = CommentedSeq(value)
            document[key].fa.set_flow_style()
        else:
            document[key] = value
    if document:
        yaml.dump(document, written)
    # The library hangs a comment on the value above it, and drops it with that value.
    lost = [line for line in re.findall(r"(?<!\S)#.*", over) if line not in written.getvalue()]
    return "".join(f"{line}\n" for line in ("---", *written.getvalue().split("\n")[:-1], *lost, "---"))


def _flat(source: str) -> dict[str, Any]:
    """Keys with plain words or lists of them, as we write them, read at a fiftieth of the cost. Empty for all else."""
    fields: dict[str, Any] = {}
    position = 0
    while (entry := _FLAT.match(source, position)) and entry[1] not in fields:
        items = [item[1:-1] if item[0] in "\"'" else item for item in re.findall(_PLAIN, entry[0][len(entry[1]) :])]
        fields[entry[1]], position = items[0] if entry[2] else items, entry.end()
    return fields if position == len(source) else {}


def _parsed(source: str) -> tuple[dict[str, Any], int]:
    """The fields, or else the line that is at fault."""
    from ruamel.yaml import YAML  # slow to import, and most files have no front matter
    from ruamel.yaml.error import YAMLError

    if source.count("[") + source.count("{") > _MOST_BRACKETS:
        return {}, 1
    yaml = YAML(typ="base", pure=True)  # or `1.10` would be a number, and a tag could name a class
    yaml.composer.warn_double_anchors = False
    try:
        fields = yaml.load(_quoted(source)) or {}
    except (YAMLError, RecursionError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        return {}, min(mark.line + 1, source.count("\n")) if mark else 1
    return (fields, 0) if isinstance(fields, dict) else ({}, 1)


def _quoted(source: str) -> str:
    """With each value that YAML would misread in quotes. Block scalars are text already."""
    entries = _ENTRY.split(dedent(source))
    return "".join(entry if re.match(r".*: +[|>]", entry) else _VALUE.sub(_quoted_value, entry) for entry in entries)


def _quoted_value(line: re.Match[str]) -> str:
    lead, value, comment = line[1], line[2], line[3] or ""
    if value[0] in "\"'" or (value[0] == "[" and re.search("[\"']", value) and comment.strip()):
        return f"{lead} {value}{comment}"  # what looks like a comment may be within the quotes
    if _GLOB.match(value) or (lead[-1] == ":" and value[0] not in "[{&!" and re.search(":( |$)", value)):
        value = json.dumps(value, ensure_ascii=False)
    elif value[0] + value[-1] == "[]":
        value = f"[{_FLOW_ITEM.sub(_quoted_item, value[1:-1])}]"
    return f"{lead} {value}{comment}"


def _quoted_item(item: re.Match[str]) -> str:
    is_glob = item[0][0] not in "\"'" and (_GLOB.match(item[0]) or re.match(r"[^{\[]+[{\[]", item[0]))
    return json.dumps(item[0].strip(), ensure_ascii=False) if is_glob else item[0]
