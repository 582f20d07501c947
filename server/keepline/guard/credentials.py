"""Finds a credential's value in prose. Text that only says where a credential lives is left alone."""

from keepline.guard.carriers import find_carried
from keepline.guard.labels import find_labelled
from keepline.guard.patterns import Finding, fold_width
from keepline.guard.shapes import find_issued, find_random

__all__ = ["Finding", "find_credential"]


def find_credential(text: str) -> Finding | None:
    text = fold_width(text)
    # From the detector that can name the kind best to the one that knows least.
    for detector in (find_issued, find_carried, find_labelled, find_random):
        if finding := next(detector(text), None):
            return finding
    return None
