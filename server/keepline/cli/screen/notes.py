"""Notes on a page: in a list, as hits, or one in full."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from keepline.cli.command import Result, Session
from keepline.cli.screen.matches import Matcher
from keepline.cli.screen.page import Cell, Page, joined, text
from keepline.cli.tables import local_time
from keepline.wording import Phrase, printable

_HITS = 10
_WORDS = {
    "workspace": Phrase("workspace", "工作区"),
    "global": Phrase("global", "全局"),
    "team": Phrase("team", "团队"),
    "active": Phrase("active", "使用中"),
    "overflow": Phrase("overflow", "溢出区"),
    "forgotten": Phrase("forgotten", "已归档"),
    "expired": Phrase("expired", "已过期"),
    "superseded": Phrase("superseded", "已被取代"),
    "pinned": Phrase("pinned", "置顶"),
    "outdated": Phrase("outdated", "已过时"),
}


def show_list(session: Session, result: Result) -> int:
    page = add_notes(Page(session).add_row(result["row"]), result["notes"])
    if (reached := (session.options.offset or 0) + len(result["notes"])) < result["total"]:
        page.add().add_commands([(f"list --offset {reached}", page.say("the next ones", "后面的笔记"))])
    elif not result["total"]:
        page.add().add_commands([('remember "…"', page.say("save a note", "保存一条笔记"))])
    return page.show()


def show_hits(session: Session, result: Result, query: str) -> int:
    page, matcher = Page(session).add_row(result["row"]), Matcher(query)
    add_notes(page, [note for note in result["notes"] if not note["weak"]], matcher)
    if weak := [note for note in result["notes"] if note["weak"]]:
        add_notes(page.add_heading("Weak matches", "把握不大的结果"), weak, matcher)
    elif len(result["notes"]) == _HITS and not session.options.limit:
        page.add().add_row(page.say("There may be more: add --limit 50", "可能还有更多：加上 --limit 50"))
    return page.show()


def show_brought(session: Session, result: Result) -> int:
    """What recall would bring at a step, each note with the cue that fired."""
    page = Page(session).add_row(result["row"])
    rows: list[Sequence[Cell]] = []
    for hit in result["hits"]:
        note = session.fetch("memory_get", {"id": hit["id"]})["note"]
        cue = Text.assemble((page.say("cue: ", "线索："), "quiet"), text(hit["cue"], "code"))
        rows += [("", ""), *note_rows(page, note, text(note["id"], "id")), ("", cue)]
    return page.add_table(rows).show()


def show_note(session: Session, result: Result) -> int:
    note, page = result["note"], Page(session)
    page.add(text(note["title"], "title"))
    page.add(joined([text(note["id"], "id"), _facts(page, note), text(f"v{note['version']}", "quiet")]))
    page.add().add(_coloured(text(note["summary"])))
    if note["body"].strip() not in ("", note["summary"]):
        add_body(page.add(), note["body"])
    if details := [(text(page.say(en, zh), "quiet"), value) for en, zh, value in _details(page, note) if value]:
        page.add().add_table(details)
    if note["outdated"]:
        page.add().add_commands([(f"confirm {note['id']}", page.say("if it still holds", "若它仍然有效"))])
    return page.show()


def show_versions(session: Session, result: Result) -> int:
    page = Page(session).add_row(result["row"])
    for note in reversed(result["versions"]):
        version, saved = text(f"v{note['version']}", "id"), text(local_time(note["updated"]), "quiet")
        page.add().add(joined([version, text(note["title"], "title"), saved])).add(_coloured(text(note["summary"])))
        if note["body"].strip() not in ("", note["summary"]):
            add_body(page, note["body"])
    return page.show()


def show_suggestions(session: Session, result: Result) -> int:
    page = Page(session).add_row(result["row"])
    for draft in result["suggestions"]:
        shared = text(page.say("for the team", "团队共享") * (draft["scope"] == "team"), "warning")
        page.add().add(joined([text(draft["suggestionId"], "id"), text(draft["title"], "title"), shared]))
        page.add(_coloured(text(draft["summary"])))
        if draft["body"]:
            add_body(page, draft["body"])
        if draft["when"]:
            page.add(joined([text(page.say("When", "线索"), "quiet"), *(text(cue, "code") for cue in draft["when"])]))
    if result["suggestions"]:
        first = result["suggestions"][0]["suggestionId"]
        answers = (f"keep {first}", page.say("save it", "保留")), (f"dismiss {first}", page.say("drop it", "忽略"))
        page.add().add_commands(answers)
    return page.show()


def add_notes(page: Page, notes: Sequence[Result], matcher: Matcher | None = None, *, gap: bool = True) -> Page:
    rows: list[Sequence[Cell]] = []
    for note in notes:
        rows += [("", "")] if gap else []
        rows += note_rows(page, note, text(note["id"], "id"), matcher)
    return page.add_table(rows)


def note_rows(page: Page, note: Result, label: Text, matcher: Matcher | None = None) -> list[Sequence[Cell]]:
    """The title with its facts at the right margin, or under the rest if they don't fit; then the whole summary."""
    title, facts = text(note["title"], "title"), _facts(page, note)
    lines = [_coloured(text(note["summary"]))] if note["summary"] != note["title"] else []
    if matcher:
        lines += _matching_line(note, matcher)
        for line in (title, *lines):
            matcher.marked(line)
    if note["outdated"]:
        lines.append(text(note["outdatedReason"], "warning"))
    if "score" in note:
        parts = (f"{name} {value:+.2f}" for name, value in note["explanation"].items())
        lines.append(text(" · ".join([f"score {note['score']:.2f}", *parts]), "quiet"))
    spare = page.width - label.cell_len - 2 - cell_len(title.plain + facts.plain)
    lines = [Text.assemble(title, " " * spare, facts), *lines] if spare >= 2 else [title, *lines, facts]
    return [(label if index == 0 else "", line) for index, line in enumerate(lines)]


def add_body(page: Page, body: str) -> None:
    """As written, since rendering Markdown would hide some of it. Code is not folded, so that it can be copied."""
    fenced = False
    for line in printable(body).strip("\n").expandtabs(4).split("\n"):
        fence = line.lstrip().startswith(("```", "~~~"))
        if fence or fenced:
            page.add(Text(line, "quiet" if fence else "code"), wrap=False)
        else:
            page.add(_coloured(Text(line, "heading" if re.match("#+ ", line) else "")))
        fenced ^= fence


def word(page: Page, name: str) -> str:
    return page.say(*_WORDS[name]) if name in _WORDS else name


def _facts(page: Page, note: Result) -> Text:
    marks = {
        "pinned": "pinned" if note["pinned"] else None,
        "outdated": "warning" if note["outdated"] else None,
        note["status"]: None if note["status"] == "active" else "warning",
        note["kind"]: None if note["kind"] == "note" else "quiet",
        note["scope"]: "quiet" if note["scope"] == "workspace" else "scope",
    }
    named = (text(word(page, name), style) for name, style in marks.items() if style)
    return joined([*named, text(page.age(note["updated"]), "quiet")])


def _matching_line(note: Result, matcher: Matcher) -> list[Text]:
    """The line of the body, or the tags or cues, with most of the words that the title and the summary lack."""
    seen = matcher.words_in(f"{note['title']} {note['summary']}")
    candidates = [*note["body"].splitlines(), ", ".join(note["tags"]), ", ".join(note.get("when", ()))]
    best = max(candidates, key=lambda line: len(matcher.words_in(line) - seen))
    return [Text.assemble(("› ", "quiet"), _coloured(text(best)))] if matcher.words_in(best) - seen else []


def _details(page: Page, note: Result) -> Iterator[tuple[str, str, Text]]:
    yield "When", "线索", joined(text(cue, "code") for cue in note.get("when", ()))
    yield "Tags", "标签", text(", ".join(note["tags"]))
    for anchor, place in zip(note["anchors"], note["files"], strict=False):
        yield "Code", "代码", joined([text(place, "code"), text(anchor["reason"] or "", "warning")])
    for link in note["links"]:
        yield "Link", "链接", Text.assemble(f"{link['relation']} ", (link["id"], "id"), " ", text(link["title"]))
    yield "File", "文件", text(note.get("file") or "", "code")
    yield "Folder", "目录", text(note["folder"])
    yield "Expires", "到期", text(local_time(note["expires"]) if note["expires"] else "")
    source = note["source"]
    origin = ":".join(str(source[name]) for name in ("path", "line") if name in source)
    yield "From", "来源", joined(map(text, (origin or source.get("client", ""), local_time(note["created"]))))


def _coloured(line: Text) -> Text:
    line.highlight_regex(r"`[^`]+`", "code")
    return line
