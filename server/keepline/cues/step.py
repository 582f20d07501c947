"""One step of a chat, as the signs that cues are matched against. None of it is ever stored."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

if TYPE_CHECKING:
    from keepline.cues.words import Passage

# "named" is a path in a command that acts; "look" is a command that doesn't; "sought" is what it searches for.
Sort = Literal["message", "read", "edit", "command", "named", "look", "sought", "output"]
Locate = Callable[[str], str | None]  # a path as it was spelt, to its path from the work tree's root

_Item = TypeVar("_Item")
_MOST_PATHS = 200
_MOST_COMMANDS = 100
_LONGEST_TEXT = 16_000
# What a client puts in the user's mouth, such as <task-notification> or <system-reminder>.
_CLIENTS_TAG = (
    r"(?m)(?:^[ \t]*+|(?<=>))"
    r"<((?:task|system|ide|local|command|bash|environment|turn|subagent|user_shell)[_-][\w-]++)[^<>]*+>"
)


class Step(NamedTuple):
    paths: list[tuple[Sort, str]]
    passages: list[tuple[Sort, "Passage"]]
    texts: list[tuple[Sort, str]]  # the same, as they were written


def read_step(
    locate: Locate,
    *,
    message: str = "",
    read: Sequence[str] = (),
    edit: Sequence[str] = (),
    command: str = "",
    output: str | None = None,
) -> Step:
    spelt: dict[Sort, Iterable[str]] = {"edit": edit, "read": read}
    texts: list[tuple[Sort, list[str]]] = []
    if message := _shortened(_users_words(message)):
        texts.append(("message", [message]))
        spelt["message"] = _paths_in(message)
    has_acted = not command
    if command:
        from keepline.cues.commands import effects_of

        effects = effects_of(_shortened(command))
        has_acted = bool(effects.acts)
        spelt |= {"edit": [*edit, *effects.edited], "read": [*read, *effects.read], "named": effects.named}
        texts += [("command", words) for words in _both_ends(effects.acts, _MOST_COMMANDS)]
        texts += [("look", words) for words in _both_ends(effects.looks, _MOST_COMMANDS)]
        texts += [("sought", [pattern]) for pattern in _both_ends(effects.sought, _MOST_COMMANDS)]
    if output and has_acted:  # what a command that only looks prints is a file's text, not an error
        texts.append(("output", [re.sub(r"\x1b\[[\d;]*+m", "", _shortened(output))]))
    located = [
        (sort, locate(path))
        for sort, paths in spelt.items()
        for path in _both_ends([*dict.fromkeys(paths)], _MOST_PATHS)
    ]
    return Step(
        [(sort, path) for sort, path in located if path],
        _passages(texts) if texts else [],
        [(sort, " ".join(words)) for sort, words in texts],
    )


def _passages(texts: list[tuple[Sort, list[str]]]) -> list[tuple[Sort, "Passage"]]:
    from keepline.cues.words import Passage
    from keepline.text.languages import detect

    return [
        (
            sort,
            Passage(words, spoken=detect(words[0]))
            if sort == "message"
            else Passage(words, is_command=sort in ("command", "look")),
        )
        for sort, words in texts
    ]


def _both_ends(items: list[_Item], most: int) -> list[_Item]:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _shortened(text: str) -> str:
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}\n{text[-half:]}"


def _users_words(message: str) -> str:
    kept, start = [], 0
    for tag in re.finditer(_CLIENTS_TAG, message) if "<" in message else ():
        if tag.start() >= start:
            kept.append(message[start : tag.start()])
            closing = f"</{tag[1]}>"
            end = message.find(closing, tag.end())
            start = len(message) if end < 0 else end + len(closing)
    return "".join([*kept, message[start:]]).strip()


def _paths_in(message: str) -> list[str]:
    # Chinese runs straight into a path, with no space; but a path may be Chinese too.
    words = re.findall(r"(?:[\w./\\\[\]+-]++|(?<=/)\([\w-]++\))++", message, re.ASCII)  # as in `app/(auth)/page.tsx`
    words += [] if message.isascii() else message.split()
    names = (word.strip("`'\"[]").rstrip(".,") for word in words)
    return [name for name in names if ("/" in name or "." in name or "\\" in name) and "//" not in name]
