import importlib

import pytest

from support import ROOT


@pytest.fixture
def samples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("guard_cases")


@pytest.fixture
def notes(samples):
    return importlib.import_module("guard_notes")


@pytest.fixture
def lines_in(notes):
    """The templates in one of the benchmark's folders, apart from those that the guard is known to get wrong."""
    return lambda folder: [
        line for name, lines in notes.templates(folder).items() if name not in notes.BEYOND_THE_GUARD for line in lines
    ]
