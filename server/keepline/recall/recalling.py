"""A step of a chat in, lines out: once a chat, within a budget, and in time to hold a call."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from keepline import clock
from keepline.cues import paths
from keepline.cues.matching import always_rows
from keepline.cues.overlap import terms_of
from keepline.cues.step import Step, read_step
from keepline.memory.context import Context
from keepline.recall.chats import Chat
from keepline.recall.leads import leads_in
from keepline.store.connection import waiting_at_most
from keepline.store.database import Store
from keepline.store.tables import Tables
from keepline.text.chinese import is_han
from keepline.wording import Refusal

if TYPE_CHECKING:
    from keepline.recall.arrivals import Arrival
    from keepline.recall.delivery import Recalled

# How long to wait for a lock: a hook has one second in all, and a chat in an editor a little more.
_HOOKS_PATIENCE, _PATIENCE = 0.45, 3.0
_LONGEST_QUESTION = 6  # in terms


class Request(NamedTuple):
    start: bool = False
    resumed: bool = False  # the chat still has what it was shown
    chat: str | None = None
    message: str = ""
    read: Sequence[str] = ()
    edit: Sequence[str] = ()
    command: str = ""
    output: str | None = None
    may_hold: bool = True
    only_hold: bool = False  # the client drops whatever is not the reason for a hold
    dry_run: bool = False


def recall(context: Context, request: Request) -> "Recalled | None":
    """None when nothing arrives, as at most steps. Those load nothing that reads notes or makes lines."""
    starts_anew = request.start and not request.resumed
    chat = Chat(context.runtime.data_folder, None if starts_anew and request.dry_run else request.chat)
    if starts_anew:
        chat.forget()
    with waiting_at_most(_HOOKS_PATIENCE if context.runtime.front.one_shot else _PATIENCE):
        opening = _at_the_start(context, chat) if request.start and not request.only_hold else []
        arrivals = _at_a_step(context, request, chat)
        if opening or arrivals:
            from keepline.recall.delivery import deliver

            call = "\n".join([request.command, *request.edit])
            may_hold = request.may_hold and context.settings.hold and request.output is None
            return deliver(
                context,
                chat,
                opening,
                arrivals,
                holdable_call=call if may_hold else None,
                only_hold=request.only_hold,
                dry_run=request.dry_run,
            )
    if not request.dry_run:
        chat.record()
    return None


def _at_the_start(context: Context, chat: Chat) -> list["Arrival"]:
    from keepline.model import ALWAYS
    from keepline.recall.arrivals import PINNED, Arrival

    arrivals: list[Arrival] = []
    for store in context.searched_stores():
        with _indexed(store) as tables:
            arrivals += [Arrival(note, PINNED) for note in tables.notes.pinned()]
            arrivals += [Arrival(note, ALWAYS) for note in tables.notes.at_rows(always_rows(tables)).values()]
    return [each for each in arrivals if each.note.is_live_at(clock.now()) and not chat.has_seen(each.note.id)]


def _at_a_step(context: Context, request: Request, chat: Chat) -> list["Arrival"]:
    """A store that is locked does not keep the others from being heard."""
    steps = _steps(context, request)
    texts = next((step.texts for step in steps.values()), ())
    message = next((text for sort, text in texts if sort == "message"), "")
    arrivals: list[Arrival] = []
    refusal = None
    for store, step in steps.items():
        try:
            with _indexed(store) as tables:
                found, related = _found(tables, step, chat)
            chat.hear(related, is_message=bool(message))
            arrivals += found
        except Refusal as error:
            refusal = error
    if refusal and not arrivals:
        raise refusal
    if message and not refusal:
        taken = {arrival.note.id for arrival in arrivals}
        answers = _answers(context, message)
        arrivals += [each for each in answers if each.note.id not in taken and not chat.has_seen(each.note.id)]
    return arrivals


def _found(tables: Tables, step: Step, chat: Chat) -> tuple[list["Arrival"], set[str]]:
    if not any(leads := leads_in(tables, step, chat)):
        return [], set()
    from keepline.recall.arrivals import arrivals_in

    return arrivals_in(tables, leads, chat)


def _steps(context: Context, request: Request) -> dict[Store, Step]:
    """The step as each store's notes would spell it: those of a submodule's parent start at another root."""
    step = read_step(
        lambda path: _located(context, path),
        **{name: getattr(request, name) for name in ("message", "read", "edit", "command", "output")},
    )
    outer = _steps(context.outer, request) if context.outer else {}
    return outer | dict.fromkeys(context.stores() if step.paths or step.texts else (), step)


def _answers(context: Context, message: str) -> Iterator["Arrival"]:
    """A short message is much like a search, so its confident hits come too. In a long one they are mostly chance."""
    sought = terms_of(message)
    if sum(0.5 if is_han(term[0]) else 1 for term in sought) > _LONGEST_QUESTION:  # Chinese terms overlap
        return
    if not sought and not any(map(str.isdigit, message)):  # "go on" and "is that right?" are about the chat
        return
    from keepline.recall.arrivals import by_shared_words
    from keepline.search import engine
    from keepline.search.query import Query

    for place, hit in enumerate(
        engine.search(context.searched_stores(), Query(message, folder=context.subfolder), None)
    ):
        if not (hit.weak or paths.is_only_for_paths(hit.note.when)):
            yield from by_shared_words(hit.note, sought, -1 - place / 9)


@contextlib.contextmanager
def _indexed(store: Store) -> Iterator[Tables]:
    """A read of the store, once its index is up to date."""
    with store.read() as tables:
        if not tables.index.state().is_stale:
            yield tables
            return
    from keepline.search.indexing import renew

    renew(store)
    with store.read() as tables:
        yield tables


def _located(context: Context, spelling: str) -> str | None:
    """A path from the work tree's root, or None if it is outside. It need not exist."""
    workspace = context.workspace
    if spelling[:5].lower() == "file:":
        from keepline.workspace.open_folders import to_path

        spelling = str(to_path(spelling) or "")
    if not spelling or len(spelling) > 4096 or "\0" in spelling or spelling.startswith("~"):
        return None
    spelling = spelling.replace("\\", "/")
    if workspace is None:
        return spelling.strip("/")
    path, root = os.path.normpath(workspace.folder / spelling), os.path.join(workspace.root, "")  # noqa: PTH118
    if os.path.normcase(path).startswith(os.path.normcase(root)):
        return path[len(root) :].replace(os.sep, "/")
    from keepline.workspace.tree import path_within  # it sees through links above the root

    inside = path_within(workspace.root, workspace.folder / spelling)
    return None if inside == "." else inside
