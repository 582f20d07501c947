"""Scores candidates, and decides which to show and how confidently. `benchmarks/search_fit.py` makes the weights."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from keepline.model import Note

KEYWORDS_ONLY = "keywords"

Features = Mapping[str, float]


class Hit(NamedTuple):
    note: Note
    weak: bool
    score: float
    explanation: Features  # what each feature added to the score


class Candidate(NamedTuple):
    note: Note
    score: float
    features: Features
    bonuses: Features  # parts of the score that are set by rule rather than fitted
    floor: str = ""  # "weak" or "confident": the least that a rule grants it


class Weights(NamedTuple):
    rank: Features
    on_topic: Features  # above 0, the best candidate is worth showing
    answers: Features  # above 0, a candidate is confident
    margin: float  # how far behind the best a candidate may be, and still be shown


@cache
def weights_for(model: str) -> Weights:
    return Weights(**json.loads(Path(__file__).with_name("weights.json").read_text(encoding="utf-8"))[model])


def weighed(weights: Features, features: Features) -> float:
    return sum([weight * features[name] for name, weight in weights.items()])


def gate(candidates: Sequence[Candidate], weights: Weights, limit: int) -> list[Hit]:
    """The hits among candidates that are sorted best first. Confident hits are never behind weak ones."""
    hits: list[Hit] = []
    for place, candidate in enumerate(candidates[:limit]):
        features = gate_features(candidates, place)
        sure = candidate.floor == "confident" or weighed(weights.answers, features) > 0
        if place == 0:
            shown = weighed(weights.on_topic, features) > 0
            sure = sure and (shown or candidate.floor == "confident")
        else:
            shown = candidates[0].score - candidate.score <= weights.margin * (1.0 if hits[0].weak else 0.7)
            sure = sure and shown and not hits[-1].weak
        if not (shown or sure or (candidate.floor and place == 0)):
            break
        parts = {name: weight * candidate.features[name] for name, weight in weights.rank.items()}
        explanation = {
            name: round(part, 2) for name, part in {**parts, **candidate.bonuses}.items() if abs(part) >= 0.005
        }
        hits.append(Hit(candidate.note, not sure, round(candidate.score, 2), explanation))
    return hits


def gate_features(candidates: Sequence[Candidate], place: int) -> Features:
    """A candidate's own features, and how it stands among the others."""
    score = candidates[place].score
    best = candidates[0].score
    share = math.exp(score - best) / sum([math.exp(other.score - best) for other in candidates])
    return {**candidates[place].features, "constant": 1.0, "lead": share, "behind": best - score}
