"""Recognises a selection of code, and names it after what it defines or does."""

import re

from keepline.guard.patterns import lazy
from keepline.memory.metadata import english
from keepline.memory.metadata.vocabulary import AMBIGUOUS_TOOLS, FINITE_VERBS, FUNCTION_WORDS, PROGRAMS
from keepline.wording import clip

_NOUNS = {
    "def": "Function", "fn": "Function", "func": "Function", "fun": "Function", "create table": "Table",
    "create index": "Index", "create view": "View", "impl": "Implementation of", "mod": "Module",
}  # fmt: skip


def code_headline(text: str) -> tuple[str, list[str]] | None:
    """The title, and summaries from best to worst; None for prose."""
    fenced = _FENCED().fullmatch(text)
    lines = [line.strip() for line in (fenced["code"] if fenced else text).splitlines() if line.strip()]
    remarks = [match["remark"].strip() for line in lines if (match := _COMMENT().fullmatch(line))]
    statements = [line for line in lines if not _COMMENT().fullmatch(line) and any(map(str.isalnum, line))]
    in_code = sum(bool(_CODE_LINE().search(line[:200])) or _is_command(line) for line in statements)
    if not statements or not (fenced or in_code * 2 > len(statements)):
        return None
    title, contents = _named(statements)
    explanation = next((english.summary_of(remark.rstrip("."), 60) for remark in remarks if len(remark) > 3), "")
    return title, [explanation, contents]


def _named(statements: list[str]) -> tuple[str, str]:
    definitions = [match for line in statements if (match := _DEFINITION().match(line[:200]))]
    if definitions:
        first, *others = definitions
        title = f"{_noun(first)} {_name(first)}"
        if others:
            return title, f"Definition of {_name(first)}, with {_listed([_name(match) for match in others])}"
        signature = first.string[first.string.index(_name(first), first.end("keyword") + 1) :]
        return title, f"Definition of {clip(signature.rstrip('{: '), 60)}"
    statements = [line for line in statements if not _PREAMBLE().match(line)] or statements
    line = statements[0].removeprefix("$ ")
    if _is_command(line):
        others_run = [other.removeprefix("$ ").split()[0] for other in statements if _is_command(other)]
        plural = "s" if len(statements) > 1 else ""
        return clip("; ".join([line, *statements[1:3]]), 60), f"Shell command{plural} for {_listed(others_run)}"
    settings = [match["name"] for statement in statements if (match := _SETTING().match(statement))]
    if len(statements) > 1 and len(settings) * 2 > len(statements):
        first_value = next((each for each in statements if _SETTING().match(each) and each[-1] not in ":{["), line)
        return clip(first_value.rstrip(",;"), 60), f"Values of {_listed(settings)}"
    if settings and len(statements) == 1:
        return clip(line.rstrip(",;"), 60), f"Value of {settings[0]}"
    names = [name for name in _IDENTIFIER().findall(" ".join(statements)) if name.lower() not in FUNCTION_WORDS]
    telling = [name for name in names if not name.isalpha() or not (name.islower() or name.isupper())] or names
    excerpt = " ".join(statements[:3])
    return clip(excerpt.rstrip("{:;, "), 60), f"Code involving {_listed(telling)}" if telling else "Code excerpt"


def _is_command(line: str) -> bool:
    program, *arguments = line.removeprefix("$ ").removeprefix("sudo ").split() or [""]
    if line.startswith("$ ") or (program.startswith("./") and line.isascii()):
        return True
    prose = (FUNCTION_WORDS | FINITE_VERBS).intersection(arguments) - {"up", "get"} or not line.isascii()
    flagged = any(argument.startswith("-") and len(argument) > 1 for argument in arguments)
    short = 0 < len(arguments) <= (1 if program in AMBIGUOUS_TOOLS else 4)
    return program in PROGRAMS and not prose and (flagged or short)


def _noun(definition: re.Match[str]) -> str:
    keyword = (definition["keyword"] or "function").lower()
    return _NOUNS.get(keyword, keyword.capitalize())


def _name(definition: re.Match[str]) -> str:
    return definition["name"] or definition["arrow"] or definition["method"]


def _listed(names: list[str]) -> str:
    *most, last = list(dict.fromkeys(names))[:3]
    return f"{', '.join(most)} and {last}" if most else last


_FENCED = lazy(r"(?s)```[^\n]*\n(?P<code>(?:(?!```).)*)(?:```)?")
_COMMENT = lazy(r'''(?:#(?= )|//[/!]?|--(?= )|/\*+|\*(?= [@A-Z])|""")(?P<remark>.*?)(?:\*/|""")?''')
_CODE_LINE = lazy(
    r"[{}\[(]$|[\w)\]'\"];$|^[)}\]]|^</?\w+[ >]"
    r"|^[\w.\[\]\"' ]{1,60} (?:[-+:|]?=|=>) \S|^[\w.-]+=\S+$|^[\w.]+\(.*\)[,;]?$"
    r"|^(?:async )?(?:def|class) \w+.*:$|^(?:if|elif|for|while|with|except) .*[(.=_\[].*:$|^(?:else|try|finally):$"
    r"|^(?:return|raise|await|yield|assert)\b(?: \S+$|.*[(_.=+*\[]|$)|^import [\w.{*]|^from [\w.]+ import |^[@#][\w!\[]"
    r"|^(?:- )?\"?[a-z_][\w.-]*\"?:(?: \S+| [\"\[].*)?$"
    r"|^(?:SELECT|FROM|WHERE|INSERT|UPDATE|CREATE|ALTER|JOIN|RUN|COPY) "
    r"|^(?:local )?function\b.*\)$|^end$|^\[[\w.-]+\]$|^export \w+="
)
_DEFINITION = lazy(
    r"(?:(?:export|default|public|private|protected|static|final|abstract|async|local|data|pub(?:\(\w+\))?) )*"
    r"(?:(?P<keyword>def|fn|func|fun|function|class|struct|enum|interface|trait|type|impl|mod"
    r"|(?i:create (?:table|index|view)))"
    r" (?:\([^)]*\) |(?i:if not exists ))?(?P<name>[A-Za-z_][\w.]*)"
    r"|(?:const|let) (?P<arrow>\w+)(?:: [^=]+)? = (?:async )?(?:\([^)]*\)[^=]*|\w+ )=>"
    r"|(?!(?:return|else|new|await|if|for|while|switch|catch)\b)[\w<>\[\],*]+ (?P<method>\w+)(?=\([^;]*\{$))"
)
_SETTING = lazy(r"(?:export |const |let |var |- )*\"?(?P<name>[A-Za-z_][\w.-]*)\"? ?(?::(?: |$)|=(?!=))")
_PREAMBLE = lazy(r"import |from |use |package |#[!i]|@|set -|try\b")
_IDENTIFIER = lazy(r"[A-Za-z_]\w{2,40}")
