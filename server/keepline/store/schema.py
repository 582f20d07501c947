"""The file format. A released migration never changes: append a new one."""

import sqlite3
from collections.abc import Callable

from keepline.store import cues, index

# A record's `document` is the whole of it. The other columns are copies, kept for look-ups.
_RECORDS = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    """CREATE TABLE notes (
        row INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, title_key TEXT NOT NULL, folder TEXT NOT NULL,
        status TEXT NOT NULL, kind TEXT NOT NULL, pinned INTEGER NOT NULL, updated REAL NOT NULL,
        last_used REAL NOT NULL, uses INTEGER NOT NULL, expires REAL, body_bytes INTEGER NOT NULL,
        merit REAL NOT NULL, document TEXT NOT NULL)""",
    "CREATE INDEX notes_by_title ON notes (title_key)",
    "CREATE INDEX notes_by_time ON notes (updated)",
    "CREATE INDEX notes_by_use ON notes (status, pinned, last_used)",
    "CREATE INDEX notes_by_expiry ON notes (expires) WHERE expires NOT NULL AND status IN ('active', 'overflow')",
    "CREATE TABLE tallies (status TEXT PRIMARY KEY, notes INTEGER NOT NULL, bytes INTEGER NOT NULL) WITHOUT ROWID",
    """INSERT INTO tallies VALUES
        ('active', 0, 0), ('overflow', 0, 0), ('forgotten', 0, 0), ('expired', 0, 0), ('superseded', 0, 0)""",
    """CREATE TRIGGER tally_insert AFTER INSERT ON notes BEGIN
        UPDATE tallies SET notes = notes + 1, bytes = bytes + new.body_bytes WHERE status = new.status; END""",
    """CREATE TRIGGER tally_delete AFTER DELETE ON notes BEGIN
        UPDATE tallies SET notes = notes - 1, bytes = bytes - old.body_bytes WHERE status = old.status; END""",
    """CREATE TRIGGER tally_update AFTER UPDATE ON notes
        WHEN old.status != new.status OR old.body_bytes != new.body_bytes BEGIN
        UPDATE tallies SET notes = notes - 1, bytes = bytes - old.body_bytes WHERE status = old.status;
        UPDATE tallies SET notes = notes + 1, bytes = bytes + new.body_bytes WHERE status = new.status; END""",
    "CREATE TABLE anchors (path TEXT NOT NULL, row INTEGER NOT NULL, PRIMARY KEY (path, row)) WITHOUT ROWID",
    "CREATE INDEX anchors_by_row ON anchors (row)",
    "CREATE TABLE versions (id TEXT NOT NULL, version INTEGER NOT NULL, document TEXT NOT NULL, UNIQUE (id, version))",
    "CREATE TABLE suggestions (id TEXT NOT NULL UNIQUE, title_digest TEXT, state TEXT, document TEXT NOT NULL)",
    "CREATE TABLE todos (id TEXT NOT NULL UNIQUE, document TEXT NOT NULL)",
    "CREATE TABLE events (row INTEGER PRIMARY KEY, id TEXT NOT NULL, action TEXT NOT NULL, document TEXT NOT NULL)",
)


def _create(connection: sqlite3.Connection) -> None:
    from keepline.store import tidy

    for statement in (*_RECORDS, *index.SCHEMA, *tidy.SCHEMA):
        connection.execute(statement)


def _add_cues(connection: sqlite3.Connection) -> None:
    """Records gain fields, which format 1 would take for damage. The first search or recall indexes the cues."""
    from keepline.store import team_files
    from keepline.store.notes import UNUSED_IMPORT

    live_by_time = (
        "CREATE INDEX live_by_time ON notes (updated, expires, status) WHERE status IN ('active', 'overflow')"
    )
    unused_imports = f"CREATE INDEX unused_imports ON notes (status, pinned, last_used) WHERE {UNUSED_IMPORT}"
    for statement in (*cues.SCHEMA, *team_files.SCHEMA, live_by_time, unused_imports):
        connection.execute(statement)


MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_create, _add_cues]


def current_version() -> int:
    return len(MIGRATIONS)


def stored_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def columns(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    """Every table's name, with each of its columns."""
    query = "SELECT t.name, c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"
    return set(connection.execute(query))


def migrate(connection: sqlite3.Connection) -> None:
    """Call under the write lock, so that the changes and the new version commit together."""
    for migration in MIGRATIONS[stored_version(connection) :]:
        migration(connection)
    connection.execute(f"PRAGMA user_version = {current_version()}")
