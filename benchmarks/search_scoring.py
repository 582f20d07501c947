"""The figures that search is judged by."""

from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from search_data import OFF_TOPIC, ON_TOPIC, Query


class Outcome(NamedTuple):
    language: str
    query: Query
    confident: frozenset[str]  # the keys of the notes shown
    weak: frozenset[str]
    characters: int

    @property
    def found(self) -> bool:
        return bool(self.query.relevant & (self.confident | self.weak))


def figures(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Percentages, but for the last. A figure with no queries to stand on is left out."""
    answerable = [outcome for outcome in outcomes if outcome.query.relevant]
    off_topic = [outcome for outcome in outcomes if outcome.query.type == OFF_TOPIC]
    on_topic = [outcome for outcome in outcomes if outcome.query.type == ON_TOPIC]
    measures: dict[str, list[float]] = {"hit@4": [100 * outcome.found for outcome in answerable]}
    languages = _grouped(answerable, lambda outcome: outcome.language)
    if len(languages) > 1:
        measures |= {language: [100 * outcome.found for outcome in group] for language, group in languages.items()}
    measures["confident"] = [100 * bool(outcome.query.relevant & outcome.confident) for outcome in answerable]
    measures["off-topic silent"] = [100 * (not outcome.confident | outcome.weak) for outcome in off_topic]
    measures["on-topic unsure"] = [100 * (not outcome.confident) for outcome in on_topic]
    measures["characters"] = [outcome.characters for outcome in off_topic + on_topic]
    return {name: fmean(values) for name, values in measures.items() if values}


def by_type(outcomes: Sequence[Outcome]) -> dict[str, float]:
    groups = _grouped((outcome for outcome in outcomes if outcome.query.relevant), lambda outcome: outcome.query.type)
    return {kind: fmean(100 * outcome.found for outcome in group) for kind, group in groups.items()}


def line(label: str, values: dict[str, float]) -> str:
    return f"{label:<30}" + "  ".join(f"{name} {value:.1f}" for name, value in values.items())


def _grouped(outcomes: Iterable[Outcome], key: Callable[[Outcome], str]) -> dict[str, list[Outcome]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(key(outcome), []).append(outcome)
    return groups
