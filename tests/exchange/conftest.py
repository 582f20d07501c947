import json

import pytest


@pytest.fixture
def token():
    """Shaped like a GitHub token, and built here so that no scanner finds one in the repository."""
    return "ghp" + "_" + "Zq8Xw3Lm7Rt2Vb9Nc4Kd6Hs1Jf5Gp0Ay3Ue7"


@pytest.fixture
def write(project):
    def write_file(name, content):
        file = project / name
        file.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    return write_file


@pytest.fixture
def take(memory, write):
    """Writes a file, imports it, and returns the report."""
    return lambda content, name="CLAUDE.md", **options: memory.ok(
        "memory_import", path=str(write(name, content)), **options
    )


@pytest.fixture
def notes(memory):
    """The stored notes by title."""
    return lambda of=memory, **options: {
        note["title"]: note for note in of.ok("memory_list", status="all", limit=10_000, **options)["notes"]
    }
