"""The stored form of a record: one JSON object that says what it is, so that it can be read from a broken file."""

import contextlib
import json
import re
from collections.abc import Callable
from typing import Any, cast

from keepline import clock
from keepline.model import Anchor, Draft, Event, Link, Note, Scope, Source, Suggestion, Todo
from keepline.store.reader import DamagedRecord, Record

OPENING = '{"record":'

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def readable_words(document: bytes) -> dict[str, Any]:
    """Whichever of a damaged note's title, summary and body are still whole."""
    words = {}
    for name, value in re.findall(rb'"(title|summary|body)":("(?:[^"\\]|\\.)*+")', document):
        with contextlib.suppress(ValueError):
            words[name.decode()] = json.loads(value.decode(errors="replace"))
    return words


def encode(kind: str, record: Note | Todo | Event | Suggestion) -> str:
    fields = _fields(record)
    fields.pop("scope", None)  # the file that holds a note is its scope
    return _encode({"record": kind} | fields)


def decode_note(document: str | bytes, scope: Scope) -> Note:
    return _decode(document, lambda fields: _note(fields, scope))


def decode_todo(document: str | bytes) -> Todo:
    return _decode(document, lambda fields: Todo(**fields))


def decode_event(document: str | bytes) -> Event:
    return _decode(document, lambda fields: Event(**fields))


def decode_suggestion(document: str | bytes) -> Suggestion:
    return _decode(document, _suggestion)


def _fields(record: Any) -> dict[str, Any]:
    """Defaults are left out, so the migration that adds a field need not touch old records."""
    defaults = record._field_defaults
    return {
        name: _plain(value)
        for name, value in zip(record._fields, record, strict=True)
        if name not in defaults or value != defaults[name]
    }


def _plain(value: Any) -> Any:
    if hasattr(value, "_fields"):
        return _fields(value)
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _decode(document: str | bytes, build: Callable[[dict[str, Any]], Record]) -> Record:
    try:
        fields = json.loads(document)
        del fields["record"]
        return build(_with_tuples(fields))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise DamagedRecord("a record is unreadable") from error


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()}


def _anchors(fields: dict[str, Any]) -> None:
    if "anchors" in fields:
        fields["anchors"] = tuple(Anchor(**_with_tuples(anchor)) for anchor in fields["anchors"])


def _note(fields: dict[str, Any], scope: Scope) -> Note:
    _anchors(fields)
    if "links" in fields:
        fields["links"] = tuple(Link(**link) for link in fields["links"])
    if "source" in fields:
        fields["source"] = Source(**fields["source"])
    note = Note(scope=scope, **fields)
    if not (type(note.title) is type(note.summary) is type(note.body) is str):
        raise TypeError
    if not (type(note.tags) is type(note.when) is type(note.keywords) is tuple):
        raise TypeError
    if not all(map(clock.is_possible, (note.created, note.updated, note.last_used, note.expires or 0))):
        raise ValueError
    return note


def _suggestion(fields: dict[str, Any]) -> Suggestion:
    _anchors(fields)
    if "draft" in fields:
        fields["draft"] = Draft(**_with_tuples(cast(dict[str, Any], fields["draft"])))
    return Suggestion(**fields)
