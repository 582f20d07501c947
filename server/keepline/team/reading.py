"""One file as a note. It came with a clone, so it passes the checks of a save, and chooses no scope or pin."""

import re
from pathlib import Path

from keepline.formats import markdown, records
from keepline.guard.credentials import find_credential
from keepline.guard.screen import screen
from keepline.memory.change import DERIVABLE, described, with_patterns_as_cues
from keepline.memory.checks import checked
from keepline.memory.context import Context
from keepline.model import TEXT_FIELDS, Draft, Note
from keepline.text.front_matter import split_front_matter
from keepline.wording import Refusal, storable
from keepline.workspace import tree

MAX_BYTES = 64 * 1024
_SCREENED = (*TEXT_FIELDS, "tags", "when")


class Unusable(Refusal):
    """Why a file is no note, and where."""

    def __init__(self, cause: Refusal, line: int = 1) -> None:
        super().__init__(cause.code, *cause.reason)
        self.line = line


def path_of(context: Context, name: str) -> Path:
    root = context.require_workspace().root
    return tree.unlinked(root, root / name)


def bytes_of(context: Context, name: str) -> bytes:
    if storable(name) != name:
        raise Refusal("invalid", "its name is not UTF-8 text; rename it", "文件名不是 UTF-8 文本，请重命名")
    return tree.read_bytes(path_of(context, name), MAX_BYTES)


def loose_text(context: Context, name: str) -> str:
    """To look for a line in a file that may be no note. Empty if it can't be read."""
    return (tree.read_source(context.require_workspace().root, name) or b"").decode(errors="replace")


def text_of(data: bytes) -> str:
    try:
        text = tree.text_of(data)
    except Refusal as refusal:  # its advice is an import's: nobody can name a team file's encoding
        line = re.search(r"\d+", refusal.reason.en)
        cause = Refusal(
            "invalid",
            "it is not UTF-8 text, or holds a NUL byte; save it as UTF-8",
            "不是 UTF-8 文本，或含有 NUL 字节；请另存为 UTF-8",
        )
        raise Unusable(cause, int(line[0]) if line else 1) from None
    # Pasted from a web page or a terminal: a no-break space would undo a heading, and a colour is no word.
    text = text.replace("\xa0", " ") if re.search(r"(?m)^(?:#+|>|\w+:)\xa0", text) else text
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def note_in(context: Context, text: str) -> Note:
    """Its id is the one that the file gives, or empty. Raises Unusable."""
    try:
        return _note(context, text)
    except markdown.Malformed as error:
        raise Unusable(error, error.line) from None
    except Refusal as refusal:
        raise Unusable(refusal, _line_at_fault(text, refusal)) from None


def head_of(text: str) -> str:
    """What stands above the title, if it has a comment or a key that no note holds."""
    head = text[: _title_at(text)]
    return head if _without(head, (*markdown.SHARED, "fenced")).strip("- \n") else ""


def _note(context: Context, text: str) -> Note:
    redact = context.settings.personal_data == "redact"
    record = markdown.read_file(text, redact)
    if not record["title"] and re.match(r"\s*---[ \t]*\n\w+:", text) and not split_front_matter(text)[0].lines:
        raise Refusal("invalid", 'its front matter has no closing "---" line', "开头的字段缺少结束的「---」行")
    if not record["title"] or not record["summary"]:
        raise Refusal(
            "invalid", 'a note starts with a "# Title" line, then some text', "笔记应以一行「# 标题」开头，其后是内容"
        )
    record["body"] = record["body"].rstrip()
    source = records.read_import(record)
    ours = tuple(key for key in markdown.SHARED if key != "imported" or source.digest)
    screen("file", _without(text[: _title_at(text)], ours), redact=False)  # comments and unknown keys
    note, _, files, _ = records.read_note({name: record.get(name) for name in (*markdown.SHARED, *TEXT_FIELDS)}, redact)
    given = Draft(**{name: getattr(note, name) for name in _SCREENED}, files=files, verbatim=note.verbatim)
    draft = with_patterns_as_cues(context.at_the_root(), checked(given, context.settings).draft)
    derived = [name for name in DERIVABLE if not record.get("importance" if name == "mark" else name)]
    derived += ["when"] * ("when" in note.derived and bool(note.when))
    derived += ["summary"] * (not markdown.read(text)["summary"])
    note = note._replace(**{name: getattr(draft, name) for name in _SCREENED}, derived=tuple(dict.fromkeys(derived)))
    note = note._replace(scope="team", source=source)
    return records.anchored(context.at_the_root(), described(note), draft.files or ())


def _title_at(text: str) -> int:
    """Where the front matter, and any comments after it, end."""
    rest = split_front_matter(text)[1]
    above = re.match(r"(?s)(?:\s|<!--.*?-->)*+", rest)
    return len(text) - len(rest) + (above.end() if above else 0)


def _without(head: str, keys: tuple[str, ...]) -> str:
    """With these keys' values blanked. Their comments stay, and so does the number of lines."""
    entry = rf"(?m)^(?:{'|'.join(keys)}) *:.*(?:\n(?: |- ).*)*"
    return re.sub(entry, lambda found: re.sub(r"(?m)^.*?(?=(?<!\S)#|$)", "", found[0]), head)


def _line_at_fault(text: str, refusal: Refusal) -> int:
    if refusal.code == "secret":
        start = _title_at(text)
        plain = _without(text[:start], ("id", "fingerprints")) + text[start:]  # those look like secrets
        if finding := find_credential(plain):
            return plain.count("\n", 0, finding.start) + 1
    field = refusal.reason.en.partition(" ")[0]
    opening = {"title": "#", "summary": ">"}.get(field, f"{field}:")
    return next((number for number, line in enumerate(text.split("\n"), 1) if line.startswith(opening)), 1)
