"""The checks of a save, applied to each item of an import."""

from keepline.exchange.harvest import Harvest, Item, Skip
from keepline.exchange.naming import described
from keepline.guard.credentials import find_credential
from keepline.guard.screen import screen
from keepline.memory.checks import checked
from keepline.memory.front import Advance
from keepline.memory.orders import is_order
from keepline.model import MAX_BODY, Draft, Note
from keepline.settings import Settings
from keepline.wording import Phrase, Refusal


def admit(harvest: Harvest, settings: Settings, advance: Advance) -> list[Item]:
    """The items that may be stored, redacted. The others are reported in `harvest`."""
    admitted = []
    for done, item in enumerate(harvest.items, 1):
        try:
            note = _admitted(item.note, settings, harvest)
        except Refusal as refusal:
            harvest.skipped.append(Skip(item.file, item.line, refusal.reason))
        else:
            titles = tuple(title for title in item.other_titles if not find_credential(f"{title}\n{note.summary}"))
            admitted.append(item._replace(note=note, other_titles=titles, history=_history(item, settings, harvest)))
        advance(done, len(harvest.items))
    return admitted


def _history(item: Item, settings: Settings, harvest: Harvest) -> tuple[Note, ...]:
    versions = []
    for version in item.history:
        try:
            versions.append(_admitted(version, settings, harvest))
        except Refusal as refusal:
            en, zh = refusal.reason
            reason = Phrase(f"version {version.version} of a note: {en}", f"笔记的第 {version.version} 版：{zh}")
            harvest.skipped.append(Skip(item.file, item.line, reason))
    return tuple(versions)


def _admitted(note: Note, settings: Settings, harvest: Harvest) -> Note:
    """Nobody is there to reword a title or a summary, so what a save would send back is mended instead."""
    title, in_title = screen("title", note.title, redact=settings.personal_data == "redact" and not note.verbatim)
    summary, body = note.summary, note.body
    if is_order(summary):
        screen("summary", summary, redact=False)  # before rewording can cut a credential in half
        body = f"{summary}\n\n{body}".strip() if len(summary + body) + 2 <= MAX_BODY else body
        summary = described(summary, title)
    draft, redacted = checked(
        Draft(title, summary, body, None, note.tags, note.keywords, note.subjects, verbatim=note.verbatim), settings
    )
    harvest.redacted += bool(in_title or redacted)
    passed = {name: getattr(draft, name) for name in ("title", "summary", "body", "tags", "keywords", "subjects")}
    return note._replace(**passed)
