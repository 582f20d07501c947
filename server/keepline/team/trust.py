"""Whether the user trusts a repository's notes, and bringing them into a call if so."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from keepline.folders import make_private
from keepline.memory.context import Context, Team, not_trusted
from keepline.store.places import team_folder
from keepline.wording import Refusal

if TYPE_CHECKING:
    from keepline.memory.change import Change

# The answer is a file's name in the data folder: one `stat` reads it, and no clone, export or import can carry it.
_TRUSTED, _DECLINED = "trusted", "declined"


def with_team(context: Context) -> Context:
    """With the trusted team notes, as their files are now. Whatever keeps those out, the other scopes work."""
    if not is_trusted(context):
        return context
    from keepline.team.cache import caught_up

    try:
        return context._replace(team=Team(caught_up(context, context.team_cache()), _write_files))
    except Refusal as refusal:
        context.runtime.notify(refusal.reason)
        return context._replace(team=Team(refusal=refusal))


def for_sharing(context: Context, *, insisted: bool) -> Context:
    """The context of the user's own write. Sharing a repository's first note counts as trust, once it is written."""
    from keepline.team.cache import caught_up
    from keepline.team.folder import listing

    with contextlib.suppress(Refusal):  # the call may not be for the team at all
        is_unasked = not (is_trusted(context) or (context.workspace and is_declined(context)))
        if context.workspace and is_unasked and not listing(context.workspace.root):
            context = context._replace(team=Team(caught_up(context, context.team_cache()), _write_first_files))
    return context._replace(team=context.team._replace(insisted=insisted))


def is_trusted(context: Context) -> bool:
    return context.workspace is not None and os.path.exists(f"{_folder(context)}/{_TRUSTED}")  # noqa: PTH110 - never raises


def is_declined(context: Context) -> bool:
    return not is_trusted(context) and (_folder(context) / _DECLINED).exists()


def set_trust(context: Context, trusted: bool) -> None:
    with context.change() as change:  # its lock orders two answers
        _record(context, trusted)
        change.log("team notes trusted" if trusted else "team notes untrusted")


def _record(context: Context, trusted: bool) -> None:
    folder = _folder(context)
    make_private(folder)
    (folder / (_TRUSTED if trusted else _DECLINED)).touch(0o600)
    (folder / (_DECLINED if trusted else _TRUSTED)).unlink(missing_ok=True)


def _write_files(change: "Change") -> None:
    from keepline.team.writing import write_files

    write_files(change)


def _write_first_files(change: "Change") -> None:
    from keepline.team.commits import last_commits

    if change.notes and last_commits(change.context.require_workspace().root, "--all", "--max-count=1"):
        raise not_trusted()  # another branch has notes, which this would let in unseen
    _write_files(change)
    if change.notes:
        _record(change.context, True)


def _folder(context: Context) -> Path:
    return team_folder(context.runtime.data_folder, context.require_workspace().key)
