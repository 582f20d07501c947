"""Find a definition by name in any common language, from the shapes that definitions share. No parser is needed."""

import re
from collections.abc import Sequence
from itertools import islice

from keepline.workspace.fingerprints import Span

_KEYWORDS = (
    "alias|class|const|data|def|define|defmacro|defmodule|defn|defp|defun|enum|extension|fn|fun|func|function|impl"
    "|interface|let|local|macro|macro_rules!|message|mod|model|module|namespace|newtype|object|package|proc|procedure"
    "|protocol|record|resource|rpc|service|static|struct|sub|table|trait|type|typealias|typedef|union|val|var"
    "|variable|view"
)
_QUALIFIER = r"\([^)]*\)\s*|<[^>]*>\s*|mut\s+|if not exists\s+|\w+[.:]|\"\w+\"\s+"
_STATEMENTS = (
    "assert|await|case|defer|delete|echo|elif|else|for|from|go|if|import|in|new|not|print|raise|return|switch|throw"
    "|use|using|when|while|with|yield"
)
# What stands before and after the name on a line that defines it, the surest shape first.
_SHAPES = (
    # def name, func (s *Server) name, function M.name, CREATE TABLE IF NOT EXISTS name
    (
        rf"(?:^|[\s(#])(?:{_KEYWORDS})\*?\s+(?:{_QUALIFIER})?\"?$",
        "",
    ),
    # public int name(…) {, name(…) {
    (rf"^\s*+(?!(?:{_STATEMENTS})\b)[\w<>\[\],*&:?@~ \t]*$", r"\s*(?:<[^>]*>)?\((?:.*\{|.*=>)"),
    (rf"^\s*+(?!(?:{_STATEMENTS})\b)[\w<>\[\],*&:?@~ \t]*[\w>\]*&?](?:\s+[*&]*|::)$", r"\s*(?:<[^>]*>)?\("),
    # name = …, name: …, "name": …, [name]
    (r"^\s*+(?:[\w<>\[\],*&?]++[ \t.]++){0,6}[\"'$@*]?$", r"[\"'?]?\s*(?:=(?!=)|:|\?=|<-)"),
    (r"^\s*\[+$", r"\]"),
)
_COMMENTS = ("//", "/*", "* ", "# ", "-- ", ";")
_CONTINUATIONS = ("{", ")", "]", "where", "->", "=>", "#if", "#el", "#endif", "rescue", "ensure")
_LONGEST_LINE = 400
# A generated file can repeat a name without end, and this runs on every hit.
_MOST_USES = 2000
_MOST_DEFINITIONS = 24


def find_definitions(content: bytes, symbol: str, path: str) -> list[Span]:
    """The lines of each likeliest definition of `name`, `Class.method` or `Type::method`; or of a Markdown section."""
    lines = [line.decode(errors="replace") for line in content.splitlines()]
    if path.lower().endswith((".md", ".mdx", ".markdown")):
        return _sections(lines, symbol)
    whole = (1, len(lines))
    symbol = symbol.removesuffix("()")
    *owners, name = re.split(r"\.|::|#|:", symbol)
    if not owners or not name:
        return _definitions(lines, symbol, whole)
    scopes = _definitions(lines, owners[-1], whole)
    members = [span for scope in scopes for span in _definitions(lines, name, scope)]
    if found := members or _definitions(lines, symbol, whole):
        return found
    # Go, C++ and Lua define a method outside its type, and name the type on the same line.
    return [span for span in _definitions(lines, name, whole) if owners[-1] in lines[span[0] - 1]]


def first_use(content: bytes, symbol: str) -> Span | None:
    """For a name that no shape fits, such as an enum's member: the first line that has it."""
    word = _word(symbol)
    lines = enumerate((line.decode(errors="replace") for line in content.splitlines()), 1)
    return next(((number, number) for number, line in lines if word.search(line)), None)


def _definitions(lines: Sequence[str], name: str, scope: Span) -> list[Span]:
    word = _word(name)
    found = (
        (number, line[: match.start()], line[match.end() :])
        for number, line in enumerate(lines[scope[0] - 1 : scope[1]], scope[0])
        if name in line and len(line) <= _LONGEST_LINE and not line.lstrip().startswith(_COMMENTS)
        for match in word.finditer(line)
    )
    uses = list(islice(found, _MOST_USES))
    for before, after in _SHAPES if uses else ():
        starts = {n for n, head, tail in uses if re.match(after, tail) and re.search(before, head, re.IGNORECASE)}
        if starts:
            outermost_first = sorted(starts, key=lambda number: (_indent(lines[number - 1]), number))
            return [(start, _last_line(lines, start)) for start in outermost_first[:_MOST_DEFINITIONS]]
    return []


def _last_line(lines: Sequence[str], start: int) -> int:
    """A definition runs while lines are indented deeper than its first, and takes in the line that closes it."""
    depth = _indent(lines[start - 1])
    is_table = lines[start - 1].lstrip().startswith("[")
    last = start
    for number, line in enumerate(lines[start:], start + 1):
        text = line.strip()
        if not text:
            continue
        if is_table:
            if text.startswith("["):
                break
        elif _indent(line) < depth:
            break
        elif _indent(line) == depth and not text.startswith(_CONTINUATIONS):
            return number if text.startswith("}") or text.rstrip(";,)") == "end" else last
        last = number
    return last


def _sections(lines: Sequence[str], heading: str) -> list[Span]:
    headings, is_fenced = [], False
    for number, line in enumerate(lines, 1):
        is_fenced ^= line.startswith(("```", "~~~"))
        if not is_fenced and (match := re.match(r"(#{1,6})\s+(.*)", line)):
            headings.append((number, len(match[1]), _slug(match[2])))
    return [
        (start, next((later - 1 for later, rank, _ in headings if later > start and rank <= level), len(lines)))
        for start, level, slug in headings
        if slug == _slug(heading)
    ]


def _slug(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
