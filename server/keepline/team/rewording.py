"""An edit, put into its file's own words. The cache, and so the edit, has personal data replaced by markers."""

import contextlib
from typing import Any

from keepline.formats import markdown
from keepline.guard.personal import MARKERS
from keepline.guard.screen import screen
from keepline.memory.context import Context
from keepline.model import TEXT_FIELDS, Note
from keepline.team import commits
from keepline.wording import Refusal


def as_written(note: Note) -> Note:
    """Without what Keepline worked out, which every reader works out again. A rule file's scope is not among that."""
    blanks = {"kind": "", "tags": (), "mark": None, "summary": ""}
    return note._replace(**{name: blank for name, blank in blanks.items() if name in note.derived})  # type: ignore[arg-type]


def rewritten(context: Context, text: str, before: Note, after: Note) -> str:
    """What the edit left alone stays as the file has it, and a line that it brings back, as the last commit has it."""
    before, after, own = as_written(before), as_written(after), markdown.read(text)
    originals: dict[str, str] = {}
    if any(marker in after.text for marker in MARKERS.values()):
        committed = commits.text_in(context.require_workspace().root, "HEAD", before.file)
        originals = _originals(committed) | _originals(text)
    words: dict[str, Any] = {
        name: own[name]
        if getattr(after, name) == getattr(before, name)
        else "\n".join(originals.get(line, line) for line in getattr(after, name).split("\n"))
        for name in TEXT_FIELDS
    }
    if after.body != before.body and after.body.startswith(kept := before.body.rstrip()):
        words["body"] = own["body"].rstrip() + after.body.removeprefix(kept)
    before = before._replace(title=own["title"], summary=own["summary"], body=own["body"])
    return markdown.rewrite(text, before, after._replace(**words))


def _originals(file: str) -> dict[str, str]:
    """Each line of a note's text, by how it reads with markers. Two that then read alike can't be told apart."""
    found: dict[str, set[str]] = {}
    with contextlib.suppress(Refusal):
        record = markdown.read(file)
        for text in (record[name] for name in TEXT_FIELDS):
            marked = screen("note", text, redact=True).text
            for line, original in zip(marked.split("\n"), text.split("\n"), strict=False):
                found.setdefault(line, set()).add(original)
    return {line: originals.pop() for line, originals in found.items() if len(originals) == 1}
