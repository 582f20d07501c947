"""The promised figures hold on the labelled notes. `benchmarks/search_fit.py` cross-validates them."""

import json
import subprocess
import sys

import pytest

from keepline.search import models, ranking
from support import MODEL_DIR, ROOT, missing


@pytest.mark.parametrize(("options", "least_found"), [([], 68), (["--model"], 85)])
def test_the_targets(monkeypatch, options, least_found):
    if options:
        monkeypatch.setenv("KEEPLINE_MODEL_DIR", MODEL_DIR or "no model")
        if not (models.has_extra() and models.installed()):
            missing("needs the semantic extra, and `keepline model download` into KEEPLINE_MODEL_DIR")
    benchmarks = ROOT / "benchmarks"
    command = [sys.executable, benchmarks / "search_quality.py", "--json", *options, benchmarks / "data/notes-dev.json"]
    figures = json.loads(subprocess.check_output(command))
    assert min(figures["en"], figures["zh"]) >= least_found
    assert figures["confident"] >= 55
    assert figures["off-topic silent"] >= 90
    assert figures["on-topic unsure"] >= 65
    assert figures["characters"] <= 90


def test_each_model_has_weights_of_its_own():
    names = [ranking.KEYWORDS_ONLY, *(model.name for model in models.MODELS)]
    assert len({json.dumps(ranking.weights_for(name)) for name in names}) == len(names)
