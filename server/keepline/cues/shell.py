"""A command line as a POSIX shell or PowerShell would split it. Nothing is run, and no input is an error."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_DEEPEST = 4
_LONGEST_VALUE = 200
# A backslash escapes only what a shell would otherwise act on, so that a Windows path stays whole.
_PIECE = re.compile(
    r"""(?P<blank>[ \t\r]++|[\\`]\r?\n|(?<![^\s;&|(])#[^\n]*+)|(?P<redirect>[\d*&]?>>?&?|<++)"""
    r"""|\$\((?P<substituted>[^()]*+)\)|`(?P<ticked>[^`\n]*+)`"""
    r"""|(?P<end>[;&|()\n`]|\$\(|[{}](?![^\s;])|(?<!\S)\{(?=[\w$.-]++[ ]))"""
    r"""|'(?P<single>[^']*+)'?|"(?P<double>(?:[^"\\]++|\\.?)*+)"?|\\(?P<escaped>[ '"$;&|()])|[^\s'"\\;&|()<>`$]++|.""",
    re.DOTALL,
)
_SHELLS = ("sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd", "ssh", "eval", "iex", "invoke-expression")
_CHANGES_OF_FOLDER = ("cd", "chdir", "sl", "set-location")
_PUSHES, _POPS = ("pushd", "push-location"), ("popd", "pop-location")
MOVES = frozenset((*_CHANGES_OF_FOLDER, *_PUSHES, *_POPS))
_HERE = ("$(pwd)", "${PWD}", "$PWD", "$(git rev-parse --show-toplevel)")  # the last is where most lines start
_WRAPPERS = frozenset(
    "sudo doas env time nice nohup timeout command builtin exec xargs watch stdbuf export set"  # noqa: SIM905
    " if then else elif while until do ! .".split()
)


class Command(NamedTuple):
    """One program and its arguments."""

    words: list[str]  # all of them, with variables and wrappers
    start: int  # where the program's name is
    inputs: list[str]  # files that are redirected into it
    outputs: list[str]
    folder: str  # where it runs, from the folder that the line starts in

    @property
    def program(self) -> str:
        return program_name(self.words[self.start]) if self.start < len(self.words) else ""

    @property
    def arguments(self) -> list[str]:
        return self.words[self.start + 1 :]


class _Stretch(NamedTuple):
    """What stands between two operators."""

    words: list[str]
    inputs: list[str]
    outputs: list[str]
    scripts: list[str]  # those substituted into it


class _Place:
    """The shell's folder."""

    def __init__(self, folder: str) -> None:
        self.folder = self._previous = folder
        self._saved: list[str] = []

    def follow(self, command: Command, operator: str) -> None:
        if command.program in _PUSHES:
            self._saved.append(self.folder)
        if command.program in _POPS:
            self._restore()
        elif command.program in MOVES:
            named = [word for word in command.arguments if word == "-" or not (word[:1] == "-" or word == "/d")]
            target = self._previous if named == ["-"] else joined(self.folder, named[0] if named else "~")
            self._previous, self.folder = self.folder, target
        if operator.endswith("("):  # a subshell's `cd` ends with it
            self._saved.append(self.folder)
        elif operator == ")":
            self._restore()

    def _restore(self) -> None:
        self.folder = self._saved.pop() if self._saved else self.folder


def split(line: str, folder: str = "", depth: int = 0) -> list[Command]:
    """The commands of a chain, a pipe or a script, in order, with those in substitutions and `sh -c`."""
    commands: list[Command] = []
    variables: dict[str, str] = {}
    place, piped = _Place(folder), ""
    for spelling in _HERE:
        line = line.replace(spelling, ".")
    for stretch, operator in _stretches(_without_documents(line) if "<<" in line or "@" in line else line):
        words, inputs, outputs = (_expanded(each, variables) for each in stretch[:3])
        command = Command(words, _program_place(words), inputs, outputs, place.folder)
        if command.program in _SHELLS and (script := _script_of(command, piped)):
            stretch.scripts.append(script)
            command = command._replace(words=words[: command.start + 1])
        if command.program or "=" in "".join(words) or inputs or outputs:
            commands.append(command)
        for script in stretch.scripts if depth < _DEEPEST else ():
            commands += split(script, place.folder, depth + 1)
        place.follow(command, operator)
        piped = _printed_by(command) if operator == "|" else ""
    return commands


def joined(folder: str, path: str) -> str:
    path = path.replace("\\", "/")
    return path if path[1:2] == ":" or path.startswith("~") else posixpath.join(folder, path)


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].casefold()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".ps1")) else name


def _stretches(line: str) -> Iterator[tuple[_Stretch, str]]:
    """Each with the operator that ends it."""
    stretch = _Stretch([], [], [], [])
    pieces: list[str] = []  # of the word being read
    target = stretch.words
    for match in _PIECE.finditer(line + "\n"):
        kind = match.lastgroup
        if kind in ("substituted", "ticked"):
            stretch.scripts.append(match[kind])
            pieces.append("$")
            continue
        if kind not in ("blank", "redirect", "end"):
            pieces.append(match[kind] if kind else match[0])
            if kind == "double" and "$(" in pieces[-1]:
                stretch.scripts.extend(script.partition(")")[0] for script in pieces[-1].split("$(")[1:])
            continue
        if pieces:
            target.append("".join(pieces))
            pieces, target = [], stretch.words
        if kind == "redirect":
            target = [] if match[0].endswith("&") else stretch.outputs if ">" in match[0] else stretch.inputs
        elif kind == "end":
            yield stretch, match[0]
            stretch = _Stretch([], [], [], [])
            target = stretch.words
    if pieces:  # a quote left open
        stretch.words.append("".join(pieces).strip())
    yield stretch, ""


def _without_documents(line: str) -> str:
    """Each here-document becomes one quoted argument, so that its lines are not taken for commands."""
    kept: list[str] = []
    lines = iter(line.split("\n"))
    for text in lines:
        opening = re.search(r"""(?<!<)<<[-~]?[ ]*+['"\\]?([A-Za-z_][\w-]*+)['"]?|@(['"])\s?$""", text)
        if opening:
            body, closing = [], opening[1] or opening[2] + "@"
            rest = text[opening.end() :]
            for inner in lines:
                if inner.strip() == closing or (opening[2] and inner.startswith(closing)):
                    rest += inner.strip()[len(closing) :]
                    break
                body.append(inner)
            document = "\n".join(body).replace("'", " ").replace('"', " ")
            text = f"{text[: opening.start()]} '{document}\n' {rest}"
        kept.append(text)
    return "\n".join(kept)


def _expanded(words: list[str], variables: dict[str, str]) -> list[str]:
    """With the variables that the line itself has set. Those that it sets here are added."""
    if words[1:2] == ["="] and words[0].startswith("$"):  # PowerShell's assignment
        variables[words[0][1:]] = " ".join(words[2:])[:_LONGEST_VALUE]
        return [f"{words[0][1:].removeprefix('env:')}={''.join(words[2:3])}", *(words[2:] if words[3:] else ())]
    expanded: list[str] = []
    for word in words:
        name, is_assignment, value = word.removeprefix("$").partition("=")
        if is_assignment and name.removeprefix("env:").isidentifier():
            variables[name] = value[:_LONGEST_VALUE]
            expanded.append(word.removeprefix("$env:"))
        elif variables and "$" in word:
            filled = re.sub(r"\$\{?((?:env:)?\w++)\}?", lambda found: variables.get(found[1], found[0]), word)
            expanded += filled.split() if word.startswith("$") else [filled]
        else:
            expanded.append(word)
    return expanded


def _program_place(words: list[str]) -> int:
    after_option = False
    for place, word in enumerate(words):
        is_aside = word.startswith("-") or word[:1].isdigit() or ("=" in word and word.partition("=")[0].isidentifier())
        if not (is_aside or after_option or program_name(word) in _WRAPPERS):
            return place
        after_option = word in ("-u", "-g", "-I")
    return len(words)


def _script_of(command: Command, piped: str) -> str:
    arguments = command.arguments
    for place, word in enumerate(arguments):
        flag = word.casefold()
        if flag in ("-command", "/c", "/k") or (flag.startswith("-") and flag.endswith("c") and len(flag) <= 4):
            return " ".join(arguments[place + 1 :])
    if arguments and (" " in arguments[-1] or "\n" in arguments[-1]):
        return arguments[-1]
    operands = [word for word in arguments if not word.startswith("-")]
    return piped if not operands or "-s" in arguments or (command.program == "ssh" and len(operands) == 1) else ""


def _printed_by(command: Command) -> str:
    """The text that it passes down a pipe, where the line itself holds that text."""
    if command.program in ("echo", "printf"):
        return " ".join(command.arguments).replace("\\n", "\n")
    return next((word for word in command.words if word.endswith("\n")), "")  # a here-document
