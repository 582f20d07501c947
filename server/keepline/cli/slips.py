"""What to say about a mistyped command, option or choice."""

import difflib
import re
import shlex
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence

from keepline.cli.command import say
from keepline.wording import shown

# What other programs call the same thing.
_ELSEWHERE = {
    **dict.fromkeys(("add", "create", "new", "note"), ("save", "remember")),
    **dict.fromkeys(("cat", "get", "open", "show", "view"), ("read",)),
    **dict.fromkeys(("archive", "del", "delete", "remove", "rm"), ("forget", "erase")),
    **dict.fromkeys(("find", "grep", "query"), ("search",)),
    **dict.fromkeys(("init", "install"), ("setup",)),
    **dict.fromkeys(("ls", "notes"), ("list",)),
    **dict.fromkeys(("undo", "unarchive"), ("restore",)),
    **dict.fromkeys(("version", "-v"), ("--version",)),
    "pin": ("update NOTE --pin",),
    "unpin": ("update NOTE --no-pin",),
    "trust": ("team trust",),
    "untrust": ("team untrust",),
}


def about_command(words: Sequence[str], names: Sequence[str]) -> str:
    typed = words[0]
    meant = _ELSEWHERE.get(typed.lower()) or _nearest(typed, [*names, "--help", "--version"])
    problem = say(f'there is no command "{shown(typed)}"', f"没有「{shown(typed)}」这个命令")
    if typed.startswith("-") and (name := next((word for word in words if word in names), None)):
        problem = say("options follow the command", "选项要写在命令之后")
        meant = [shlex.join([name, *(word for word in words if word != name)])]
    lines = [f"keepline: error: {problem}", ""]
    if meant:
        lines += [say("Did you mean this?", "你是不是想用："), *(f"  keepline {each}" for each in meant), ""]
    return "\n".join([*lines, say("keepline --help lists the commands.", "keepline --help 会列出全部命令。")])


def about_options(parser: ArgumentParser, words: list[str], message: str) -> str:
    """argparse's message, and the option or choice that is nearest to the one it did not know."""
    actions = parser._actions
    known = [option for action in actions for option in action.option_strings]
    options = [word.partition("=")[0] for word in words[: [*words, "--"].index("--")] if re.match(r"--?\w\S*$", word)]
    meant: list[str] = []
    if unknown := next((option for option in options if option not in known), None):
        meant = _nearest(unknown, known)
    if choice := re.search(r"invalid choice: '(.*)' \(choose from (.*)\)", message):
        meant = _nearest(choice[1], choice[2].replace("'", "").split(", "))
    return f"{message}\n\n{say('Did you mean this?', '你是不是想用：')}\n  " + "\n  ".join(meant) if meant else message


def _nearest(typed: str, names: Iterable[str]) -> list[str]:
    """The names that it starts, or else the one that is spelt most like it. Dashes are no likeness."""
    spelt = {name.lstrip("-"): name for name in reversed(list(names))}
    word = typed.lstrip("-").lower()
    started = sorted(name for name in spelt if len(word) > 1 and name.startswith(word))
    # People say "claude" for claude-code, so a name's first word stands for it too.
    spelt = {short.partition("-")[0]: name for short, name in spelt.items()} | spelt
    return [spelt[name] for name in started or difflib.get_close_matches(word, spelt, n=1, cutoff=0.65)]
