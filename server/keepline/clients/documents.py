"""A client's JSON or TOML file, changed one value at a time while the rest of its text stays as it was."""

import contextlib
import difflib
import functools
import json
import operator
import re
import tomllib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, NamedTuple

import lark
import tomlkit

from keepline.wording import Refusal

Keys = tuple[str | int, ...]


def malformed(path: Path, cause: str) -> Refusal:
    return Refusal("invalid", f"{path} can't be read ({cause}); fix it first", f"无法解析 {path}（{cause}），请先修正")


class Document(ABC):
    def __init__(self, path: Path, text: str, were_empty: list[Any]) -> None:
        """`were_empty` has the keys of the user's own empty containers that were filled. They outlive their content."""
        self.path = path
        self.text = text
        self.were_empty = were_empty
        self.value = self._parse()
        if not isinstance(self.value, dict):
            raise malformed(path, "it holds no object")

    def get(self, *keys: str | int) -> Any:
        try:
            return functools.reduce(operator.getitem, keys, self.value)
        except (LookupError, TypeError):
            return None

    def put(self, keys: Keys, value: Any) -> None:
        """Set a value, and make the objects that lead to it."""
        if self.get(*keys) == value:
            return
        while len(keys) > 1 and self.get(*keys[:-1]) is None:
            keys, value = keys[:-1], {keys[-1]: value}
        self._fill(keys, value, dict)

    def append(self, keys: Keys, value: Any) -> None:
        if (items := self.get(*keys)) is None:
            self.put(keys, [value])
        else:
            self._fill((*keys, len(items) if isinstance(items, list) else 0), value, list)

    def remove(self, *keys: str | int) -> None:
        """Remove a value, and the containers that were there only to hold it."""
        if self.get(*keys) is None:
            return
        while len(keys) > 1 and len(self.get(*keys[:-1])) == 1 and self._is_spare(keys[:-1]):
            keys = keys[:-1]
        self.text = self._without(keys)
        self.value = self._parse()

    def _fill(self, keys: Keys, value: Any, kind: type) -> None:
        container = self.get(*keys[:-1])
        if not isinstance(container, kind):
            name = ".".join(map(str, keys[:-1]))
            raise malformed(self.path, f"{name} is not {'an object' if kind is dict else 'a list'}")
        if not container and keys[:-1] and self._is_spare(keys[:-1]):
            self.were_empty.append(list(keys[:-1]))
        self.text = self._with(keys, value)
        self.value = self._parse()

    def _is_spare(self, keys: Keys) -> bool:
        return list(keys) not in self.were_empty

    @abstractmethod
    def _parse(self) -> Any: ...

    @abstractmethod
    def _with(self, keys: Keys, value: Any) -> str: ...

    @abstractmethod
    def _without(self, keys: Keys) -> str: ...


class TomlDocument(Document):
    def _parse(self) -> Any:
        try:
            return tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise malformed(self.path, str(error)) from None

    def _with(self, keys: Keys, value: Any) -> str:
        if isinstance(value, dict) and self.get(*keys) is None:
            # At the end, since tomlkit would put a table between its neighbour and the comment above that.
            table = functools.reduce(lambda inner, key: {key: inner}, reversed(keys), value)
            longer = (self.text and self.text.rstrip("\n") + "\n\n") + tomlkit.dumps(table)
            with contextlib.suppress(tomllib.TOMLDecodeError):  # an inline table can't be added to from outside
                tomllib.loads(longer)
                return self._ending_alike(longer)
        document, container = self._editable(keys[:-1])
        container[keys[-1]] = value
        return tomlkit.dumps(document)

    def _without(self, keys: Keys) -> str:
        document, container = self._editable(keys[:-1])
        del container[keys[-1]]
        # tomlkit counts the comment above a table as part of the table before, and drops it with that.
        changes = difflib.ndiff(self.text.splitlines(keepends=True), tomlkit.dumps(document).splitlines(keepends=True))
        text = "".join(line[2:] for line in changes if line[0] in " +" or re.match(r"- \s*#", line))
        return self._ending_alike(text)

    def _ending_alike(self, text: str) -> str:
        ending = self.text[len(self.text.rstrip("\n")) :] if self.text else "\n"
        return text.rstrip("\n") + ending if text.strip() else ""

    def _editable(self, keys: Keys) -> tuple[tomlkit.TOMLDocument, Any]:
        container: Any = (document := tomlkit.parse(self.text))
        for key in keys:
            container = container[key]
        return document, container


# JSON as editors take it, with comments and trailing commas. Lark says where each value stands.
_JSON = r"""
    start: value?
    ?value: object | array | scalar
    object: "{" (pair (COMMA pair)* COMMA?)? "}"
    array: "[" (value (COMMA value)* COMMA?)? "]"
    pair: STRING ":" value
    scalar: STRING | LITERAL
    COMMA: ","
    STRING: /"[^"\\\n]*(\\.[^"\\\n]*)*"/
    LITERAL: /true|false|null|-?[0-9][0-9.eE+-]*/
    %ignore /\s+/ | /\/\/[^\n]*/ | /\/\*.*?\*\//s
"""


@functools.cache
def _json_parser() -> lark.Lark:
    return lark.Lark(_JSON, parser="lalr", propagate_positions=True)


_Node = Any  # of Lark's tree, whose shape the grammar fixes


@functools.lru_cache(maxsize=1)
def _root_of(text: str) -> _Node:
    """None for a file with no value in it."""
    return next(iter(_json_parser().parse(text).children), None)


class _Member(NamedTuple):
    key: str | int
    value: _Node
    start: int  # of its key, if it has one
    comma: int | None  # the one that follows it


class JsonDocument(Document):
    def _parse(self) -> Any:
        with contextlib.suppress(ValueError, RecursionError):
            # Far quicker, and Claude Code's file runs to megabytes. `int` refuses NaN and Infinity.
            return json.loads(self.text, parse_constant=int)
        try:
            root = _root_of(self.text)
            return {} if root is None else _value_of(root)
        except lark.UnexpectedInput as error:
            raise malformed(self.path, f"it is not JSON at line {error.line}, column {error.column}") from None
        except (ValueError, RecursionError) as error:
            raise malformed(self.path, f"it is not JSON: {error}") from None

    def _with(self, keys: Keys, value: Any) -> str:
        if _root_of(self.text) is None:
            self.text += "{}\n" if self.text[-1:] in ("", "\n") else "\n{}\n"
        text, container = self.text, self._node(keys[:-1])
        members = _members(container)
        if old := _find(members, keys[-1]):
            new = self._written(value, _indent_at(text, old.start))
            return text[: old.value.meta.start_pos] + new + text[old.value.meta.end_pos :]
        start, close = container.meta.start_pos, container.meta.end_pos - 1
        label = "" if isinstance(keys[-1], int) else f"{json.dumps(keys[-1], ensure_ascii=False)}: "
        end, is_one_line = len(text[:close].rstrip()), "\n" not in text[start:close]
        if not members:
            outer = _indent_at(text, start)
            new = f"\n{outer}{self._step}{label}{self._written(value, outer + self._step)}"
            return (
                text[:end]
                + new
                + (f"\n{outer}" if is_one_line and end == start + 1 else text[end:close])
                + text[close:]
            )
        last, indent = members[-1], _indent_at(text, members[-1].start)
        new = f" {label}{json.dumps(value)}" if is_one_line else f"\n{indent}{label}{self._written(value, indent)}"
        if last.comma is not None:
            return f"{text[:end]}{new},{text[end:]}"
        return f"{text[: last.value.meta.end_pos]},{text[last.value.meta.end_pos : end]}{new}{text[end:]}"

    def _without(self, keys: Keys) -> str:
        text, container = self.text, self._node(keys[:-1])
        members = _members(container)
        gone = _find(members, keys[-1])
        assert gone is not None
        before, after = text[: gone.start], text[gone.value.meta.end_pos :]
        if gone.comma is not None:
            after = text[gone.value.meta.end_pos : gone.comma] + text[gone.comma + 1 :]
        elif len(members) > 1 and (comma := members[-2].comma) is not None:
            before = before[:comma] + before[comma + 1 :]
        if not before[container.meta.start_pos + 1 :].strip() and re.match(r"\s*[]}]", after):
            return before.rstrip() + after.lstrip()
        # Its line goes with it, unless more follows there that would then join a comment on the line above.
        would_join = re.search(r"//.*\n\s*\Z", before) and not re.match(r"[ \t]*\n", after)
        return (before if would_join else before.rstrip()) + after

    def _is_spare(self, keys: Keys) -> bool:
        node = self._node(keys)
        source = re.sub(r'"(\\.|[^"\\])*"', "", self.text[node.meta.start_pos : node.meta.end_pos])
        return "/" not in source and super()._is_spare(keys)  # a comment in it is the user's

    @property
    def _step(self) -> str:
        indented = re.search(r'(?m)^[ \t]+(?=")', self.text)
        return indented[0] if indented else "  "

    def _written(self, value: Any, indent: str) -> str:
        return json.dumps(value, indent=self._step, ensure_ascii=False).replace("\n", f"\n{indent}")

    def _node(self, keys: Keys) -> _Node:
        node = _root_of(self.text)
        for key in keys:
            member = node and _find(_members(node), key)
            node = member.value if member else None
        assert node is not None
        return node


def _members(container: _Node) -> list[_Member]:
    commas = [comma.start_pos for comma in container.children[1::2]]
    return [
        _Member(
            json.loads(item.children[0]) if item.data == "pair" else place,
            item.children[1] if item.data == "pair" else item,
            item.meta.start_pos,
            commas[place] if place < len(commas) else None,
        )
        for place, item in enumerate(container.children[::2])
    ]


def _find(members: list[_Member], key: str | int) -> _Member | None:
    """Of two with one key, the last counts."""
    return next((member for member in reversed(members) if member.key == key), None)


def _value_of(node: _Node) -> Any:
    if node.data == "scalar":
        return json.loads(node.children[0], strict=False)
    values = {member.key: _value_of(member.value) for member in _members(node)}
    return values if node.data == "object" else list(values.values())


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
