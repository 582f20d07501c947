"""Search: the model's, in lines within a budget, and the user's, in whole notes."""

from keepline.formats import values as read
from keepline.formats.views import note_view
from keepline.memory.context import Context
from keepline.operations import fields
from keepline.operations.arguments import Arguments, Field
from keepline.operations.operation import Operation, Reply, row, with_remark
from keepline.recall import finding
from keepline.recall.lines import Shown, hit_lines, size
from keepline.recall.showing import checked
from keepline.search import engine
from keepline.wording import Phrase, counted

_UNKNOWN_KIND = Phrase('unknown kind, taken as "note"', "kind 无法识别，已按 note 处理")


def search(context: Context, arguments: Arguments) -> Reply:
    query = fields.question_from(arguments, default_limit=4, max_limit=6)
    is_more_still = False
    if finding.asks_for_all(query.text):
        listed, more = finding.most_important(context, query)
        hits = checked(context, [Shown(hit.note, facts=(hit.note.summary,)) for hit in listed])
    else:
        matches = finding.find(context, query)
        hits = finding.show(context, matches, query)
        more = engine.count_more(context.searched_stores(), query, matches)
        is_more_still = more == engine.MOST_COUNTED
    lines = hit_lines(hits, context.settings.language)
    chars = size(lines)
    outcome = row("no match", "无匹配")
    if hits:
        outcome = row(f"{counted(len(hits), 'hit')} · {chars} chars", f"命中 {len(hits)} 条 · 引用 {chars} 字")
    if more:
        count = f"{more}+" if is_more_still else more
        outcome = with_remark(outcome, f"{count} more", f"另有 {count} 条")
    if fields.has_unknown_kind(arguments):
        outcome = with_remark(outcome, *_UNKNOWN_KIND)
    found = [{"id": hit.note.id, "title": hit.note.title, "weak": hit.weak, "outdated": hit.outdated} for hit in hits]
    return Reply(outcome, {"hits": found, "chars": chars, "more": more}, lines)


def browse(context: Context, arguments: Arguments) -> Reply:
    notes = []
    query = fields.question_from(arguments, default_limit=10, max_limit=50)
    for_all = finding.asks_for_all(query.text)
    for hit in finding.most_important(context, query)[0] if for_all else finding.find(context, query):
        notes.append(note_view(context.home_of(hit.note), hit.note) | {"weak": hit.weak})
        if arguments.get("explain"):
            notes[-1] |= {"score": hit.score, "explanation": dict(hit.explanation)}
    outcome = row(counted(len(notes), "hit"), f"命中 {len(notes)} 条") if notes else row("no match", "无匹配")
    return Reply(outcome, {"notes": notes})


OPERATIONS = (Operation("memory_browse", browse, (*fields.SEARCH_FIELDS, Field("explain", read.flag))),)
