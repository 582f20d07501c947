"""Keeps a store's index in step with its notes."""

import zlib

from keepline.cues.indexing import index_cues
from keepline.model import ALWAYS, SEARCHABLE, Note
from keepline.store.database import Store
from keepline.store.index import RECIPE, TRAIT, Entry
from keepline.store.tables import Tables
from keepline.text import languages, lexicon, terms
from keepline.wording import Refusal

HAS_CUES = "cues"  # the one trait that is no language


def index_note(tables: Tables, row: int, note: Note) -> None:
    if note.status in SEARCHABLE:
        spoken = languages.detect(f"{note.title} {note.summary}") or languages.detect(note.body)
        tables.index.put(row, _entry(note, spoken), RECIPE)
        index_cues(tables.index.cues, row, note, spoken)
        tables.index.vectors.request(row, zlib.crc32(note.text.encode()))
    else:
        tables.index.withdraw(row)
        tables.index.vectors.remove(row)


def rebuild(tables: Tables) -> None:
    """Index every note anew. Embeddings that still fit their notes, and what was learnt, are kept."""
    tables.index.clear_terms()
    for row, note in tables.notes.each_row():
        index_note(tables, row, note)


def renew(store: Store) -> None:
    try:
        with store.write() as tables:
            if tables.index.state().is_stale:  # or another process was quicker
                rebuild(tables)
    except Refusal:
        # The old index still serves while the store cannot be written, but damage must be reported.
        if not store.exists():
            raise


def kind_mark(kind: str) -> str:
    return f"%{kind}"


def tag_mark(tag: str) -> str:
    return f"&{zlib.crc32(tag.casefold().strip('/').encode(errors='replace')):x}"


def _entry(note: Note, spoken: tuple[str, ...]) -> Entry:
    marks = {terms.exact_title(note.title), kind_mark(note.kind)}
    for tag in note.tags:
        path = tag.split("/")
        marks.update(tag_mark("/".join(path[:depth])) for depth in range(1, len(path) + 1))
    title = _terms(note.title, spoken, marks)
    summary = _terms(" ".join((note.summary, *note.tags)), spoken, marks)
    body = _terms(note.body, spoken, marks)
    # Keywords and cues mostly repeat the text, and should not count twice.
    cues = [cue for cue in note.when if cue.casefold() != ALWAYS and not cue.startswith("!")]
    places = [anchor.spec for anchor in note.anchors]
    labels = _terms(" ".join((*note.keywords, *note.subjects, *places)), (), marks)
    labels += _terms(" ".join(cues), spoken, marks) if cues else ()
    present = {*title, *summary, *body}
    body += [term for term in dict.fromkeys(labels) if term not in present]
    body += [TRAIT + trait for trait in (*spoken, *([HAS_CUES] if cues else ()))]
    marks.update(map(terms.in_title, title))
    return Entry(*(f" {' '.join(field)} " for field in (title, summary, body, sorted(marks))))


def _terms(text: str, spoken: tuple[str, ...], marks: set[str]) -> list[str]:
    """The text's words in order, then the other terms that they give. Its stopwords are added to `marks`."""
    words: list[str] = []
    others: list[str] = []
    for piece in terms.pieces(text):
        if isinstance(piece, str):
            words += terms.pairs(piece)
            others += piece if len(piece) > 1 else ()
            others += [concept for _, _, concepts in lexicon.chinese_concepts(piece) for concept in concepts]
        else:
            words += piece.stems
            others += piece.wholes
            marks.update(piece.fillers)
    others += [concept for _, _, concepts in lexicon.english_concepts(words + others) for concept in concepts]
    for language in spoken:
        others += [terms.in_language(stem, language) for _, stem in terms.foreign_stems(text, language)]
    return words + others
