"""A note as Markdown: in an editor's buffer, in an export, and as a file that people write themselves."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from keepline.formats import values
from keepline.formats.json_export import FORMAT, VERSION
from keepline.formats.records import derived_of, fingerprints_of, import_of
from keepline.formats.views import optional_time
from keepline.guard.screen import screen
from keepline.memory.checks import check_length
from keepline.model import MAX_BODY, TEXT_FIELDS, Note
from keepline.text.front_matter import split_front_matter, write_front_matter
from keepline.wording import Refusal, clip, one_line

BUFFER = ("kind", "tags", "when", "files", "scope", "pinned", "expires")
# No version, time or use count: any two edits would conflict on that line.
_IN_EVERY_FILE = (
    *("id", "kind", "tags", "when", "derived", "files", "folder", "verbatim", "importance", "confidence", "expires"),
    *("fingerprints", "markers"),
)
SHARED = (*_IN_EVERY_FILE, "imported")
EXPORT = (FORMAT, *_IN_EVERY_FILE, "scope", "pinned", "version", "created", "updated")

_EDITABLE = (*BUFFER, *TEXT_FIELDS, "verbatim", "importance", "confidence")
_PARTS = re.compile(
    r"(?P<above>(?:\s|<!--.*?-->)*+)(?:#{1,6}[ \t]+(?P<title>[^\n]*)|(?P<underlined>[^\n]++)\n(?:=+|-+)[ \t]*$)?+"
    r"(?:[ \t]*\n)*+(?P<summary>(?: {0,3}>[^\n]*+\n?)*+)\n?(?P<body>.*)",
    re.DOTALL | re.MULTILINE,
)
_DIVIDER = re.compile(r"<!-- keepline note =+ -->\n")
_OURS = re.compile(rf"\s*+---[ \t]*\n(?:(?!---).*\n)*?{FORMAT}:")
# A tag or a link in a title or a summary. Backslashes already there are doubled, so that unescaping is exact.
_MARKUP = re.compile(r"(?<!\\)(\\*+)(<(?=[A-Za-z/!?])|\](?=[(\[:]))")
_FENCED = re.compile(r"(`{3,})text\n(.*)\n\1\s*", re.DOTALL)
# People write tags as #tag, which YAML would take for a comment.
_HASH_TAGS = re.compile(r"\A(---\n(?:\w.*\n)*?tags: +)(#\S[^'\n]*)$", re.MULTILINE)
_SLUG_LENGTH = 50
_AT_THE_TOP = ("kind", "tags")  # git merges two people's new keys only if a line stands between them


class Malformed(Refusal):
    def __init__(self, line: int, en: str, zh: str) -> None:
        super().__init__("invalid", en, zh)
        self.line = line


def read(text: str, *, escaped: bool = True) -> dict[str, Any]:
    """The record of one note: its front matter, with `title`, `summary` and `body`, which may be empty."""
    front, rest = split_front_matter(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    if line := front.bad_line:
        raise Malformed(line, "its front matter is not valid YAML", "开头的字段不是有效的 YAML")
    parts = _PARTS.match(rest)
    assert parts
    title, summary = parts["title"] or parts["underlined"] or "", re.sub(r"(?m)^ *>", "", parts["summary"])
    if escaped or FORMAT in front.fields:
        title, summary = _unescaped(title), _unescaped(summary)
    fenced = _FENCED.fullmatch(parts["body"]) if front.get("fenced") == "true" else None
    body = fenced[2] if fenced else parts["body"].removesuffix("\n")
    return front.fields | {"title": one_line(title), "summary": one_line(summary), "body": body}


def read_file(text: str, redact: bool) -> dict[str, Any]:
    """As `read`, but a heading and a paragraph are enough: the summary then comes from the paragraph."""
    markers = [found.start() for found in re.finditer(values.MERGE_MARKER, text)]
    if markers and f"\nmarkers: {len(markers)}\n" not in text.replace("\r", ""):
        raise Malformed(text.count("\n", 0, markers[0]) + 1, *values.UNMERGED)
    record = read(text)
    if FORMAT not in record and "fenced" not in record:  # an export's is exact; elsewhere, editors add and trim blanks
        record["body"] = record["body"].rstrip()
    if record["body"].strip() and not record["summary"]:
        from keepline.describe import headline

        check_length("body", record["body"], MAX_BODY)
        redact = redact and record.get("verbatim") != "true"
        record["summary"] = headline(screen("body", record["body"], redact=redact).text)[1]
    return record


def write(note: Note, fields: Sequence[str], follows: tuple[str, ...] = (), over: str = "") -> str:
    """A file, with those of `fields` that have a value. A preview of it runs and fetches nothing.

    `over` is what stood above the title in an earlier file. Its comments and other keys stay.
    """
    fenced, (front, above) = _holds_html(note.body), split_front_matter(over)
    given = _fields_of(note, fields) | {"follows": ", ".join(follows) or None, "fenced": fenced or None}
    shown = {name: value for name, value in given.items() if value is not None or name in front.fields}
    return write_front_matter(shown, front.text) + (above or "\n") + _file_text(note, fenced=fenced)


def rewrite(text: str, before: Note, after: Note) -> str:
    """`text`, which was read as `before`, changed as little as will make it say `after`."""
    front, rest = split_front_matter(text)
    old, new = _fields_of(before, SHARED), _fields_of(after, SHARED)
    changes = {name: value for name, value in new.items() if value != old[name]}
    head = write_front_matter(changes, front.text, _AT_THE_TOP) if changes else text.removesuffix(rest)
    if before.text != after.text:
        rest = _reworded(rest, before, after, fenced=front.get("fenced") == "true")
    return head + "\n" * bool(changes and not front.lines) + rest


def to_buffer(note: Note) -> str:
    """Every field shows, even if empty, and a plain list needs no brackets."""
    shown: dict[str, Any] = _fields_of(note, BUFFER) | {"scope": note.scope, "pinned": note.pinned}
    for name in ("tags", "files"):
        if shown[name] and values.texts(name, joined := ", ".join(shown[name])) == shown[name]:
            shown[name] = joined
    return (
        write_front_matter(shown)
        + "\n"
        + _text(one_line(note.title), one_line(note.summary), note.body.replace("\r\n", "\n").strip("\n"))
    )


def changes_in(buffer: str, base: str | None, note: Note) -> dict[str, Any]:
    """The arguments of `memory_update` for what a buffer changes in `base`, or else in the note."""
    before = _edited(base or to_buffer(note), note)
    return {name: value for name, value in _edited(buffer, note).items() if value != before.get(name)}


def write_bundle(files: Sequence[str]) -> str:
    """All the files as one document, divided by a line that no note holds."""
    longest = max((len(run) for file in files for run in re.findall(r"keepline note (=+)", file)), default=2)
    divider = f"<!-- keepline note {'=' * (longest + 1)} -->\n"
    return divider + divider.join(files)


def split_bundle(text: str) -> Iterator[tuple[int, str]]:
    """Each note's text, with the line on which it starts."""
    divider, line = _DIVIDER.match(text), 1
    for file in text.split(divider[0]) if divider else [text]:
        if file.strip():
            yield line, file
        line += file.count("\n") + 1


def is_export(text: str) -> bool:
    return bool(_DIVIDER.match(text) or _OURS.match(text, 0, 64 * 1024))


def file_name(note: Note) -> str:
    """Letters, digits and hyphens, ending in the id: never a path, a hidden file or a name that Windows reserves."""
    slug = "-".join(re.findall(r"[^\W_]+", note.title.lower()))[:_SLUG_LENGTH].strip("-")
    return f"{slug or 'note'}-{note.id}.md"


def _fields_of(note: Note, names: Sequence[str]) -> dict[str, Any]:
    """None for each that has its usual value."""
    fields: Mapping[str, Any] = note._asdict() | {
        FORMAT: VERSION,
        "files": tuple(anchor.spec for anchor in note.anchors if not anchor.mentioned),
        "derived": derived_of(note),
        "fingerprints": fingerprints_of(note),
        "imported": import_of(note),
        "markers": len(re.findall(values.MERGE_MARKER, note.body)),  # a note may be about them
        "scope": note.scope if note.scope != "workspace" else None,
        "importance": note.mark,
    }
    times = {name: optional_time(fields[name]) for name in ("expires", "created", "updated")}
    shown = {name: times.get(name, fields[name]) for name in names}
    return {name: value if value or isinstance(value, float) else None for name, value in shown.items()}


def _edited(buffer: str, note: Note) -> dict[str, Any]:
    buffer = buffer.replace("\r\n", "\n")
    for name, items in _fields_of(note, ("tags", "files")).items():
        # The note's own items between commas mean those items, whatever YAML would make of them.
        if items and (bare := f"\n{name}: {', '.join(items)}\n") in buffer.partition("\n---")[0] + "\n":
            buffer = buffer.replace(bare, f"\n{name}: {json.dumps(items, ensure_ascii=False)}\n", 1)
    files = [file for _, file in split_bundle(buffer)]
    try:
        record = read(_HASH_TAGS.sub(r"\1'\2'", "".join(files)), escaped=False)
    except Malformed as error:
        en, zh = error.reason
        raise Refusal("invalid", f"markdown, line {error.line}: {en}", f"markdown 第 {error.line} 行：{zh}") from None
    if len(files) != 1 or not record["title"] or not record["summary"]:
        raise Refusal(
            "invalid",
            'markdown needs one "# Title" line, then a "> summary" line, then the body',
            "markdown 应依次包含一个「# 标题」行、「> 摘要」行和正文",
        )
    if unknown := record.keys() - {*EXPORT, *TEXT_FIELDS, "follows", "fenced"}:
        name, known = clip(min(map(str, unknown)), 16), ", ".join(BUFFER)
        raise Refusal(
            "invalid",
            f"markdown has an unknown field {name}; the fields are {known}",
            f"markdown 含有未知字段 {name}；可用字段：{known}",
        )
    record |= {name: list(values.texts(name, record[name] or [])) for name in ("tags", "files") if name in record}
    if "when" in record:
        record["when"] = list(values.cues("when", record["when"] or []))
    record["body"] = record["body"].strip("\n")
    return {name: value or None for name, value in record.items() if name in _EDITABLE}


def _reworded(text: str, before: Note, after: Note, *, fenced: bool) -> str:
    """A title or a summary that has not changed keeps its author's markup and line breaks."""
    old, new = _PARTS.match(text), _PARTS.match(_file_text(after, fenced=fenced))
    assert old and new
    title, summary = (old if getattr(before, name) == getattr(after, name) else new for name in ("title", "summary"))
    heading = title.string[title.end("above") : title.start("summary")]
    blocks = [block.rstrip("\n") + "\n" for block in (heading, summary["summary"]) if block]
    return old["above"] + "\n".join(filter(None, [*blocks, new["body"]]))


def _file_text(note: Note, *, fenced: bool) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", note.body))])
    title, summary = (_MARKUP.sub(r"\1\1\\\2", one_line(text)) for text in (note.title, note.summary))
    return _text(title, summary, f"{fence}text\n{note.body}\n{fence}" if fenced else note.body)


def _text(title: str, summary: str, body: str) -> str:
    return f"# {title}\n" + f"\n> {summary}\n" * bool(summary) + (f"\n{body}\n" if body else "")


def _holds_html(body: str) -> bool:
    if "<" not in body and "![" not in body:
        return False
    from markdown_it import MarkdownIt

    tokens = [token for block in MarkdownIt("commonmark").parse(body) for token in (block, *(block.children or ()))]
    return any(token.type in ("html_block", "html_inline", "image") for token in tokens)


def _unescaped(text: str) -> str:
    return _MARKUP.sub(lambda found: found[1][: len(found[1]) // 2] + found[2], text)
