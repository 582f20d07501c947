import sqlite3

import pytest

from keepline.store.database import Store


def test_work_that_comes_after_a_release_is_done_and_leaves_no_connection(tmp_path):
    store = Store(tmp_path / "notes.db", "workspace")
    store.release()
    with store.write() as late:
        late.meta.set("upkeep", "done")
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        late.connection.execute("SELECT 1")
    with store.read() as tables:
        assert tables.meta.get("upkeep") == "done"
