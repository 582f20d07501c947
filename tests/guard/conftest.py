import importlib

import pytest

from support import ROOT


@pytest.fixture
def load_cases(monkeypatch):
    """Imports one of the benchmark's sets of cases."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module
