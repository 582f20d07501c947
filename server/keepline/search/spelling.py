"""Terms of a store that a word it has never seen may have been meant for."""

from keepline.store.index import Index
from keepline.text.stemming import FALSE_ROOTS, stem
from keepline.text.terms import in_language, is_foreign_filler

_TYPO = 0.8
_SHARED_START = 0.6
_MOST_COMPOUNDS = 4


def repairs(index: Index, spelling: str, term: str, spoken: tuple[str, ...]) -> list[tuple[str, float]]:
    """Terms one slip away after the first letter, or that start the same, each with the credit it earns."""
    if len(spelling) < 4 or not (spelling.isascii() and spelling.isalpha()) or spelling.startswith(FALSE_ROOTS):
        return []
    a, b, c, d = tuple(spelling[:4])
    found = []
    for known in index.words_like(a, (f"?[{b}{c}][{b}{c}{d}]*", f"??[{b}{c}][{c}{d}]*", f"?{b}?[{c}{d}]*")):
        if known.startswith(term):
            if len(term) >= 4:
                found.append((known, _TYPO if len(known) == len(term) + 1 > 5 else _SHARED_START))
        elif spelling.startswith(known):
            if len(known) >= 5 and len(spelling) - len(known) <= 5:
                found.append((known, _TYPO if len(spelling) - len(known) <= 3 else _SHARED_START))
        elif len(spelling) >= 5 and _is_one_slip(spelling, known):
            found.append((known, _TYPO))
    # The index has other languages' fillers, and "Nacht" is no slip for "nicht".
    found = [repair for repair in found if not is_foreign_filler(repair[0], spoken)]
    return sorted(found, key=lambda repair: (-repair[1], len(repair[0])))[:2]


def compounds(index: Index, root: str) -> list[tuple[str, float]]:
    """German words that end in this one, as "Datenbankmigration" does."""
    known = index.words_ending(in_language("", "german"), root) if len(root) >= 5 and root.isalpha() else []
    return [(term, _SHARED_START) for term in sorted(known, key=len)[:_MOST_COMPOUNDS]]


def _is_one_slip(spelling: str, known: str) -> bool:
    """Only stems are known, so mend the spelling where the two part, and see whether it then has that stem."""
    if len(known) > len(spelling) + 1 or len(set(known[:-1]) - set(spelling)) > 1:
        return False
    at = next((at for at, (a, b) in enumerate(zip(spelling, known, strict=False)) if a != b), len(spelling))
    start, rest, right = spelling[:at], spelling[at:], known[at : at + 1]
    mended = (start + right + rest, start + right + rest[1:], start + rest[1:], start + rest[1::-1] + rest[2:])
    return any(word.startswith(known[:-1]) and stem(word) == known for word in mended)
