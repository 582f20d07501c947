"""The reply to a save, a Keep or a `remember`: the outcome, then all that the assistant might need to put right."""

from collections.abc import Iterator, Sequence
from typing import Any

from keepline import clock
from keepline.memory.context import Context
from keepline.memory.save import Saved
from keepline.model import has_always
from keepline.operations.operation import Reply, titled_row, with_remark
from keepline.team.folder import FOLDER
from keepline.wording import Phrase, counted, one_line, shown

_OUTCOMES = {"created": ("saved", "已存"), "updated": ("updated", "已更新"), "unchanged": ("already saved", "已存过")}
_NAMED = 5


def saved_reply(context: Context, saved: Saved, *, unknown_kind: bool = False) -> Reply:
    note = saved.note
    row = titled_row(*_OUTCOMES[saved.outcome], note.title)
    if saved.restored:
        row = with_remark(row, "restored from the archive", "已从归档恢复")
    if note.status_at(clock.now()) == "expired":
        row = with_remark(row, "its expiry date has passed, so it is archived", "已过有效期，因此已归档")
    if note.scope == "team":
        row = with_remark(row, f"for the team, in {one_line(note.file)}", f"团队共享，位于 {one_line(note.file)}")
        row = noting_ignored(context, row, note.file)
    if saved.team_namesake:
        row = with_remark(row, "a team note has this title too, and is unchanged", "有同名的团队笔记，未改动")
    if saved.replaced:
        title = shown(saved.replaced.title)
        row = with_remark(row, f'replaces "{title}"', f"取代「{title}」")
    if saved.asking:
        row = with_remark(row, "comes into every chat only if you Keep that", "点「保留」后才会带入每次对话")
    row = noting_always(row, note.when)
    lines: list[str | Phrase] = [f"id: {note.id}", *_remarks(saved)]
    if unknown_kind:
        lines.append(Phrase('The kind was unknown, so it is "note".', "kind 无法识别，已按 note 保存。"))
    fields: dict[str, Any] = {
        "id": note.id,
        "title": note.title,
        "outcome": saved.outcome,
        "displaced": [other.id for other in saved.displaced],
        "similar": [other.note.id for other in saved.similar],
        "file": note.file or None,
        "replaced": saved.replaced and saved.replaced.id,
    }
    if saved.asking:
        fields |= {"asked": True, "suggestionId": saved.asking.id, "summary": note.summary}
    return Reply(noting_redaction(row, saved.redacted), fields, lines)


def noting_always(row: Phrase, cues: Sequence[str] | None) -> Phrase:
    return with_remark(row, "always: it comes into every chat", "always：每次对话都会带入") if has_always(cues) else row


def noting_ignored(context: Context, row: Phrase, file: str = f"{FOLDER}/note.md") -> Phrase:
    """For a team note's file; by default, for any that is written next."""
    from keepline.workspace.git_program import is_ignored

    workspace = context.require_workspace()
    if not (workspace.repository and is_ignored(workspace.root, file)):
        return row
    return with_remark(
        row,
        f"git ignores files in {FOLDER}, so they reach nobody until .gitignore lets them in",
        f"git 忽略了 {FOLDER} 中的文件，队友收不到；请修改 .gitignore",
    )


def noting_redaction(row: Phrase, kinds: Sequence[Phrase]) -> Phrase:
    if not kinds:
        return row
    en, zh = ", ".join(kind.en for kind in kinds), "、".join(kind.zh for kind in kinds)
    return with_remark(row, f"personal data redacted: {en}", f"已隐去个人信息：{zh}")


def _remarks(saved: Saved) -> Iterator[Phrase]:
    before, draft = saved.before, saved.draft
    if saved.asking:
        yield Phrase(
            "The note is saved. In a global note 'always' waits for the user's Keep; saving again does not grant it.",
            "笔记已保存。全局笔记的 always 需等用户点「保留」；再次保存不会使其生效。",
        )
    if shared := saved.team_namesake:
        yield Phrase(
            f'To change team note {shared.id}, save with scope "team", if the user says it is for the team.',
            f"如果用户说这是给团队的，可用 scope 为 team 的保存来修改团队笔记 {shared.id}。",
        )
    if old := saved.replaced:
        yield Phrase(
            f"{old.id} is archived; `keepline restore {old.id}` undoes that.",
            f"{old.id} 已归档；可用 `keepline restore {old.id}` 撤销。",
        )
    if old and draft.when is None and old.when and saved.note.when == old.when:
        cues = shown(", ".join(old.when), 120)
        yield Phrase(f"It has that note's cues: {cues}", f"沿用了该笔记的线索：{cues}")
    if before and before.summary != saved.note.summary:
        summary = shown(before.summary, 120)
        yield Phrase(f'It replaced the summary "{summary}".', f"原摘要为「{summary}」。")
    if before and before.body and draft.body is None and saved.outcome == "updated":
        yield Phrase(
            "The old body was kept; save again with a body to replace it.", "保留了原正文；如需替换，请带上 body 再存。"
        )
    if before and before.body.strip() not in saved.note.body:
        lines, start = len(before.body.strip().splitlines()), shown(before.body, 60)
        undo = f"`keepline restore {before.id} --version {before.version}`"
        yield Phrase(
            f'It replaced the body ({counted(lines, "line")}, "{start}"); {undo} brings that back. '
            "To add to a body instead, save with append: true.",
            f"原正文（{lines} 行，「{start}」）已被替换，可用 {undo} 找回。如需追加，请带上 append: true 再存。",
        )
    if before and before.folder and saved.outcome == "updated":
        folder = shown(before.folder, 60)
        yield Phrase(f"It is the note of {folder}/.", f"这是 {folder}/ 的笔记。")
    if saved.passed_over and saved.passed_over.body and draft.body is None:
        yield Phrase(
            "The summary differs from the suggestion's, so its body was not kept; save again with a body if needed.",
            "摘要与建议不同，因此未保留建议的正文；如有需要，请带上 body 再存。",
        )
    if saved.note.scope == "global" and any("*" not in spec for spec in draft.files or ()):
        yield Phrase(
            "A global note points at no files, so those were left out.", "全局笔记不能关联文件，已忽略 files。"
        )
    for other in saved.similar[:1]:
        name = f'{other.note.id} "{shown(other.note.title)}"'
        en, zh = ("contradict", "矛盾") if other.relation == "conflict" else ("duplicate", "重复")
        yield Phrase(
            f"It may {en} {name} ({other.reason.en}). Both are kept; ask the user.",
            f"可能与 {name} {zh}（{other.reason.zh}）。两条都已保留，请询问用户。",
        )
    if saved.displaced:
        names = ", ".join(f'{other.id} "{shown(other.title)}"' for other in saved.displaced[:_NAMED])
        names += f" (+{len(saved.displaced) - _NAMED})" if len(saved.displaced) > _NAMED else ""
        if saved.note.scope == "scratch":
            yield Phrase(f"Scratch is full, so it dropped {names}.", f"scratch 已满，已丢弃 {names}。")
        else:
            yield Phrase(f"Moved to overflow, where search still finds it: {names}", f"已移入溢出区，仍可搜到：{names}")
