"""The store that caches a work tree's team notes, and whether it is behind their files."""

from keepline.memory.context import Context
from keepline.store.database import Store
from keepline.team.folder import listing, summary
from keepline.wording import Refusal

SEEN = "team files seen"  # the summary of the folder that the cache is known to match


def caught_up(context: Context, store: Store) -> Store:
    """With nothing changed, this is one look at the folder and one comparison."""
    present = summary(root := context.require_workspace().root)
    if store.exists():
        try:
            with store.read() as tables:
                if tables.meta.get(SEEN) == present:
                    return store
        except Refusal:
            if store.exists():  # or else it was damaged and set aside, and is made anew
                raise
    if listing(root) or store.exists():
        from keepline.team.refreshing import refresh

        refresh(context, store)
    return store
