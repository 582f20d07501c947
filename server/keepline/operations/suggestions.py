"""The user's side of a suggestion."""

from keepline.formats.values import text
from keepline.memory import save, suggestions
from keepline.memory.context import Context
from keepline.model import Draft, has_always
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row, with_remark
from keepline.operations.saved_reply import saved_reply
from keepline.wording import Phrase, counted, shown

_SUGGESTION_ID = Field("suggestionId", text, required=True)


def suggestion_row(draft: Draft) -> Phrase:
    title = shown(draft.title or "")
    outcome = Phrase(f'worth keeping: "{title}"', f"可记「{title}」")
    if draft.scope == "team":
        outcome = with_remark(outcome, "for the team", "团队共享")
    if not has_always(draft.when):
        return outcome
    where = Phrase(" of every project", "每个项目的") if draft.scope == "global" else Phrase("", "")
    return with_remark(outcome, f"for every chat{where.en}", f"带入{where.zh}每次对话")


def pending(context: Context, arguments: Arguments) -> Reply:
    drafts = {waiting.id: waiting.draft for waiting in suggestions.pending(context) if waiting.draft}
    views = [
        {
            "suggestionId": suggestion_id,
            "title": draft.title,
            "summary": draft.summary,
            "body": draft.body or "",
            "kind": draft.kind,
            "tags": list(draft.tags or ()),
            "when": list(draft.when or ()),
            "scope": draft.scope or "workspace",
            "row": context.say(suggestion_row(draft)),
        }
        for suggestion_id, draft in drafts.items()
    ]
    return Reply(
        row(f"{counted(len(views), 'suggestion')} waiting", f"{len(views)} 条建议待确认"), {"suggestions": views}
    )


def keep(context: Context, arguments: Arguments) -> Reply:
    return saved_reply(context, save.keep(context, arguments["suggestionId"]))


def dismiss(context: Context, arguments: Arguments) -> Reply:
    suggestions.dismiss(context, arguments["suggestionId"])
    return Reply(row("suggestion dismissed", "已忽略建议"))


OPERATIONS = (
    Operation("memory_pending", pending),
    Operation("memory_keep", keep, (_SUGGESTION_ID,), Phrase("not saved", "未保存"), changes=True),
    Operation("memory_dismiss", dismiss, (_SUGGESTION_ID,), changes=True),
)
