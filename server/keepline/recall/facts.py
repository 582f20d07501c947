"""Which of a note's statements answers: its summary, or the line of its body that matched."""

from keepline.cues.overlap import terms_of
from keepline.model import Note
from keepline.text import prose, terms

_LONG_LINE = 200


def facts_for(note: Note, text: str) -> tuple[str, ...]:
    """What a line may say of a note that was found by these words, best first."""
    if not note.body:
        return (note.summary,)
    sought = set(terms_of(text))
    in_summary = _among(sought, note.summary)
    in_headline = in_summary | _among(sought, note.title)
    if in_headline == sought:
        return (note.summary,)
    statements = [statement for line in _paragraphs(note.body) for statement in _statements(line)]
    shares = [_among(sought, statement) for statement in statements]
    best = max(
        range(len(shares)), key=lambda place: (len(shares[place] - in_headline), len(shares[place])), default=None
    )
    if best is None or not shares[best] - in_headline or len(shares[best]) < len(in_summary):
        return (note.summary,)
    line = statements[best]
    both = f"{note.summary.rstrip(' …')} … {line}"
    if not in_summary:
        # A short body mostly explains its summary, and may mislead without it.
        return (line,) if len(statements) > 2 else (both, line)
    return (line,) if note.summary.rstrip("…") in line else (both, line, note.summary)


def _among(sought: set[str], text: str) -> set[str]:
    pieces = terms.pieces(text)
    return sought.intersection(
        term for piece in pieces for term in (terms.pairs(piece) if isinstance(piece, str) else piece.stems)
    )


def _paragraphs(body: str) -> list[str]:
    """Lines that were only wrapped are joined again, so that none is half a statement."""
    paragraphs: list[str] = []
    is_open = False
    for line in body.splitlines():
        text = line.strip()
        opens_item = text[:2] in ("- ", "* ", "+ ") or text.partition(". ")[0].isdigit() or text[:1] in ("#", "|")
        if text.startswith(("```", "~~~")):
            text = ""
        elif text and is_open and not opens_item:
            paragraphs[-1] += " " + text
        elif text:
            paragraphs.append(text[2:] if text[:2] in ("- ", "* ", "+ ") else text)
        is_open = len(text) > 50 and not text.endswith((".", "。", "!", "?", "|")) and not text.startswith("#")
    return [paragraph for paragraph in paragraphs if not paragraph.startswith("#")]


def _statements(paragraph: str) -> list[str]:
    return [paragraph] if len(paragraph) <= _LONG_LINE else prose.sentences(paragraph)
