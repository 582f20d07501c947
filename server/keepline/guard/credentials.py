"""Finds a credential's value in prose. Text that only says where a credential lives is left alone."""

from collections.abc import Iterator

from keepline.guard.carriers import find_carried
from keepline.guard.given import find_given
from keepline.guard.labels import labels_in
from keepline.guard.nearby import find_in_tables, find_nearby
from keepline.guard.patterns import Finding, fold_width
from keepline.guard.shapes import find_issued, find_random

__all__ = ["Finding", "find_credential"]


def find_credential(text: str) -> Finding | None:
    text = fold_width(text)
    # From the detector that can name the kind best to the one that knows least.
    for detector in (find_issued, find_carried, _find_labelled, find_in_tables, find_random):
        if finding := next(detector(text), None):
            return finding
    return None


def _find_labelled(text: str) -> Iterator[Finding]:
    for label in labels_in(text):
        if finding := find_given(text, label) or find_nearby(text, label):
            yield finding
