"""What every row says of a store that is damaged, missing or replaced."""

import contextlib

from keepline.store import backups
from keepline.store.database import Store
from keepline.wording import Phrase


def unrepaired(store: Store) -> Phrase | None:
    if store.path is None or backups.is_plainly_well(store.path):
        return None
    with contextlib.suppress(OSError):  # a folder out of reach is reported by the call that needs it
        if backups.damaged_files(store.path):
            return Phrase(
                f"a damaged {store.scope} store was set aside; run `keepline doctor --repair`",
                "有已损坏的记忆库被另存，请运行 `keepline doctor --repair`",
            )
        if backups.is_flawed(store.path):
            return Phrase(
                f"a record in the {store.scope} store is damaged, and is left out; run `keepline doctor --repair`",
                "记忆库中有一条记录已损坏，暂未显示；请运行 `keepline doctor --repair`",
            )
        if not store.exists() and backups.backups(store.path):
            return Phrase(
                f"the {store.scope} store is missing, but has backups; run `keepline doctor --repair`",
                "记忆库文件已丢失，但仍有备份；请运行 `keepline doctor --repair`",
            )
    return None


def loss(store: Store) -> Phrase | None:
    """Said once, when a store that this process was using has gone or gone back."""
    if store.path is None or not store.take_loss() or unrepaired(store):
        return None
    return Phrase(
        f"the {store.scope} store was deleted or replaced by an older copy while in use, so notes may be missing",
        "记忆库在使用中被删除或被旧副本替换，部分笔记可能已丢失",
    )
