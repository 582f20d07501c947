"""The user's own ways to write, change and erase a note."""

from keepline import clock
from keepline.formats import values as read
from keepline.formats.markdown import changes_in, to_buffer
from keepline.formats.views import as_placed, note_view
from keepline.memory import edit, erasing, save
from keepline.memory.checks import check_count, check_length
from keepline.memory.context import Context
from keepline.memory.references import resolve
from keepline.model import IN_THE_TREE, MAX_BODY, TEXT_FIELDS, Note
from keepline.operations import fields, tools
from keepline.operations.arguments import Arguments, Field, read_arguments
from keepline.operations.operation import Operation, Reply, row, titled_row, with_remark
from keepline.operations.saved_reply import noting_always, noting_ignored, noting_redaction, saved_reply
from keepline.team.erasure import erase_all_shared, erase_shared
from keepline.wording import Refusal, counted, one_line
from keepline.workspace import tree
from keepline.workspace.anchors import read_lines

_EDITABLE = (
    *(field._replace(required=False) for field in fields.NOTE_FIELDS if field is not fields.KIND),
    Field("kind", fields.known_kind),
    Field("keywords", read.texts),
    Field("subjects", read.texts),
    fields.VERBATIM,
)
_LONGEST_MARKDOWN = 64 * 1024


def write(context: Context, arguments: Arguments) -> Reply:
    return tools.save_note(context, arguments, by_model=False)


def remember(context: Context, arguments: Arguments) -> Reply:
    from keepline.describe import headline
    from keepline.guard.screen import screen

    draft = fields.draft_from(arguments)
    check_count("files", draft.files or ())
    text = arguments.get("text") or "\n".join(
        read_lines(context.require_workspace(), spec) for spec in draft.files or ()
    )
    if not text.strip():
        raise Refusal("invalid", "text is missing or blank; give what to remember", "缺少 text，请提供要记住的内容")
    check_length("text", text, MAX_BODY)
    # First, so that the title is derived from what will be stored.
    screened = screen("text", text, redact=context.settings.personal_data == "redact" and not draft.verbatim)
    title, summary = headline(screen("text", text, redact=True).text)
    draft = draft._replace(title=title, summary=summary, body=screened.text)
    saved = save.save_under_new_title(context, draft)
    return saved_reply(
        context, saved._replace(redacted=screened.redacted), unknown_kind=fields.has_unknown_kind(arguments)
    )


def update(context: Context, arguments: Arguments) -> Reply:
    emptied = {name for name, value in arguments.items() if value is None or value == ()} - {"ifVersion", "keepAnchors"}
    if essential := emptied & {"title", "summary", "scope"}:
        name = min(essential)
        raise Refusal("invalid", f"{name} can't be empty; give one or leave it out", f"{name} 不能为空；请提供或省略")
    draft = fields.draft_from(arguments)
    if "files" in emptied:
        draft = draft._replace(files=())
    cleared = {"mark" if name == "importance" else name for name in emptied - {"files"}}
    note, redacted = edit.update(
        context,
        arguments["id"],
        draft,
        cleared,
        arguments.get("ifVersion"),
        keep_anchors=bool(arguments.get("keepAnchors")),
    )
    outcome = noting_redaction(titled_row("updated", "已更新", note.title), redacted)
    if draft.scope == "team":
        outcome = noting_ignored(context, outcome, note.file)
    return Reply(noting_always(outcome, draft.when), _with_markdown(context, note))


def edit_markdown(context: Context, arguments: Arguments) -> Reply:
    markdown, base, version = arguments["markdown"], arguments.get("base"), arguments.get("ifVersion")
    check_length("markdown", markdown, _LONGEST_MARKDOWN)
    check_length("base", base or "", _LONGEST_MARKDOWN)
    note = context.find(arguments["id"])
    placed = as_placed(context, note)
    changes = changes_in(markdown, base, placed)
    if not version or (base and _can_merge(changes, changes_in(to_buffer(placed), base, placed), note)):
        version = note.version
    how = {"id": note.id, "ifVersion": version, "keepAnchors": bool(arguments.get("keepAnchors"))}
    return update(context, read_arguments(_EDITABLE, changes, strict=True) | how)


def get(context: Context, arguments: Arguments) -> Reply:
    note = resolve(context, arguments["id"], prefix=arguments.get("prefix") is not False)
    return Reply(titled_row("note", "笔记", note.title), _with_markdown(context, note))


def history(context: Context, arguments: Arguments) -> Reply:
    note = context.find(arguments["id"])
    page, total = edit.history(context, note, arguments.get("limit"), arguments.get("offset") or 0)
    versions = [note_view(context, each) | {"markdown": to_buffer(as_placed(context, each))} for each in page]
    outcome = titled_row(f"{counted(total, 'version')} of", f"共 {total} 个版本：", note.title)
    return Reply(outcome, {"versions": versions, "total": total})


def restore(context: Context, arguments: Arguments) -> Reply:
    before = context.find(arguments["id"])
    note = edit.restore(context, before.id, arguments.get("version"))
    is_same = before.status_at(clock.now()) == "active" and note.version == before.version
    words = ("nothing to restore in", "无需恢复") if is_same else ("restored", "已恢复")
    return Reply(titled_row(*words, note.title), {"id": note.id, "title": note.title, "changed": not is_same})


def erase(context: Context, arguments: Arguments) -> Reply:
    note_id, everything, scope = arguments.get("id"), arguments.get("all"), arguments.get("scope")
    if bool(note_id) == bool(everything):
        raise Refusal("invalid", "give either id, or all with scope", "请提供 id，或同时提供 all 和 scope，二者择一")
    staying = ""
    if note_id:
        found = erasing.find_to_erase(context, note_id)
        if scope not in (None, found.scope):
            raise Refusal("not_found", f"that note is in scope {found.scope}", f"该笔记属于 {found.scope} 范围")
        erased, was_shared = 1, bool(found.file)
        if was_shared:
            erase_shared(context, [found.id])
            staying = found.file if tree.exists(context.require_workspace().root, found.file) else ""
        else:
            erasing.erase(context, context.store(found.scope), [found.id])
    elif scope is None:
        raise Refusal("invalid", "all needs a scope, to say which notes", "使用 all 时必须指定 scope")
    elif scope in IN_THE_TREE and context.guessed:
        raise Refusal(
            "invalid", "several folders are open, so all needs a workspace", "打开了多个目录，请指定 workspace"
        )
    elif was_shared := scope == "team":
        erased = erase_all_shared(context)
    else:
        erased = erasing.erase_all(context, context.store(scope))
    outcome = row(f"erased {counted(erased, 'note')}", f"已彻底删除 {erased} 条笔记")
    if name := one_line(staying):  # it is no note now, or another one
        outcome = with_remark(outcome, f"{name} has changed since, and stays", f"{name} 此后有改动，未删除")
    if was_shared and erased:
        outcome = with_remark(outcome, "git's history still has what was committed", "已提交的内容仍留在 git 历史中")
    return Reply(outcome, {"erased": erased})


def _can_merge(ours: Arguments, theirs: Arguments, note: Note) -> bool:
    """Two edits clash on one field, or if both reword the note. What Keepline filled in by itself gives way."""
    chosen = {name for name, value in theirs.items() if name not in note.derived and ours.get(name, ...) != value}
    return chosen.isdisjoint(ours) and (chosen.isdisjoint(TEXT_FIELDS) or set(ours).isdisjoint(TEXT_FIELDS))


def _with_markdown(context: Context, note: Note) -> Arguments:
    return {"note": note_view(context, note), "markdown": to_buffer(as_placed(context, note))}


_REMEMBER_FIELDS = (
    Field("text", read.raw_text),
    fields.FILES,
    fields.WHEN,
    fields.KIND,
    fields.TAGS,
    fields.SCOPE,
    fields.PINNED,
)
_EDIT_FIELDS = (fields.ID, Field("markdown", read.raw_text, required=True), Field("base", read.raw_text))
_GUARDS = (Field("ifVersion", read.whole), Field("keepAnchors", read.flag))
_ERASE_FIELDS = (fields.ID._replace(required=False), Field("all", read.flag), fields.SCOPE)

OPERATIONS = (
    Operation("memory_write", write, (*fields.SAVE_FIELDS, fields.VERBATIM), tools.NOT_SAVED, changes=True),
    Operation("memory_remember", remember, (*_REMEMBER_FIELDS, fields.VERBATIM), tools.NOT_SAVED, changes=True),
    Operation("memory_get", get, (fields.ID, Field("prefix", read.flag))),
    Operation("memory_edit", edit_markdown, (*_EDIT_FIELDS, *_GUARDS), tools.NOT_SAVED, changes=True),
    Operation("memory_update", update, (fields.ID, *_GUARDS, *_EDITABLE), tools.NOT_SAVED, changes=True),
    Operation("memory_history", history, (fields.ID, Field("limit", read.count), Field("offset", read.count))),
    Operation("memory_restore", restore, (fields.ID, Field("version", read.whole)), changes=True),
    Operation("memory_erase", erase, _ERASE_FIELDS, changes=True),
)
