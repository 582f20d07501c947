"""What a command line does: which programs act, and which files it reads, changes or only names."""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from keepline.cues.shell import MOVES, Command, joined, program_name, split

# ruff: noqa: SIM905
_FILTERS = frozenset("sed awk jq yq".split())
_READERS = _FILTERS | frozenset("cat bat head tail less more nl tac type gc get-content import-csv".split())
_SEARCHERS = frozenset("grep egrep fgrep rg ag ack sls select-string findstr".split())
_WRITERS = frozenset("tee touch set-content add-content out-file new-item".split())
_TAKE_A_SCRIPT = _FILTERS | _SEARCHERS | {"perl"}
_TAKE_A_VALUE = frozenset("-value -encoding -itemtype -g --glob --include --exclude --type".split())
_LOOKERS = (_READERS | _SEARCHERS) | frozenset(
    """
    ls ll dir tree pwd echo printf which where whereis whoami file stat du df wc sort uniq cut tr column diff
    cmp basename dirname realpath readlink date ps man true false test [ [[ sleep printenv for done fi gci
    get-childitem get-item get-location get-command test-path resolve-path write-host write-output
    select select-object where-object sort-object measure-object foreach-object format-table format-list out-string
    ? % foreach ft fl measure xxd od hexdump strings md5sum sha1sum sha256sum shasum cloc eza lsof pgrep uname
    """.split()
)
_GIT_LOOKS = frozenset(
    """
    status log diff show blame grep ls-files ls-tree ls-remote rev-parse rev-list describe shortlog cat-file
    check-ignore merge-base show-ref for-each-ref help
    """.split()
)
# These look if they have no arguments but those for a listing, or any that asks.
_CLUSTER_LOOKS = frozenset("ps images logs inspect get describe top list status version".split())
_GIT_LISTS = frozenset("branch tag remote stash worktree config".split())
_LISTING = frozenset("list show -a -r -v -vv --all --show-current".split())
_ASKING = frozenset("-l --list --contains --merged --no-merged --get --get-all get-url".split())
_MOST_TURNS = 4
_FORGES = ("gh", "glab")
_MESSAGE_FLAGS = ("-m", "-am", "-qm", "-sm", "-qam", "-sam", "--message", "--title", "--body", "--notes", "-t")
_SAME_FLAGS = (
    ("git", {"-f", "--force"}),
    ("rm", {"-f", "--force"}),
    ("rm", {"-r", "-R", "--recursive"}),
    ("npm", {"-g", "--global"}),
    ("docker", {"-v", "--volumes"}),
)
_SHORT_FOR = {("npm", "i"): "install", ("npm", "add"): "install", ("pnpm", "i"): "install", ("bun", "i"): "install"}


class Effects(NamedTuple):
    """Paths are as the command spells them, from the folder that it starts in."""

    acts: list[list[str]]  # the words of each command that may change something
    looks: list[list[str]]  # and of each that only looks, from its program on
    sought: list[str]  # what those search for
    read: list[str]
    edited: list[str]
    named: list[str]


def effects_of(line: str) -> Effects:
    effects = Effects([], [], [], [], [], [])
    for command in split(line):
        program = command.program
        if program in MOVES:
            continue
        read: list[str] = []
        edited: list[str] = []
        named: list[str] = []
        turns = _turns(command)
        scripts, files = _operands(command)
        if program in _WRITERS or (program in ("sed", "perl") and _is_in_place(command)):
            # Without the text that it writes, which is not something that it does.
            effects.acts.append([program, *(word for word in command.arguments if word.startswith("-")), *files])
            edited += files
        elif _only_looks(command):
            effects.looks.append([program, *command.arguments])
            if program in _SEARCHERS:
                # A search for one thing shows what the work is about. One for a long list is only a survey.
                effects.sought.extend(pattern for pattern in scripts if pattern.count("|") < 3)
                read += [file for file in files if _looks_like_file(file)]  # and not like a folder
            elif program in _READERS:
                read += files
            elif program == "git" and "show" in files:
                read += [file.partition(":")[2] for file in files if ":" in file]
        else:
            words = _without_messages(command) if program in ("git", "jj", *_FORGES) else command.words
            effects.acts.append(words)
            named += [
                word.rpartition("=")[2]
                for word in words[command.start :]
                if ("/" in word or "\\" in word or _looks_like_file(word)) and "://" not in word and word not in turns
            ]
        folder = reduce(joined, turns, command.folder)
        effects.read.extend(_from(command.folder, command.inputs) + _from(folder, read))
        effects.edited.extend(_from(command.folder, command.outputs) + _from(folder, edited))
        effects.named.extend(_from(folder, named) + ([folder] if turns and not _only_looks(command) else []))
    return effects


def spelt_out(words: list[str]) -> list[str]:
    """With a tool's own abbreviations in full, in a cue and in a command alike."""
    full: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        short = (program_name(before), word)
        full += word.split("-") if word == "docker-compose" else [_SHORT_FOR.get(short, word)]
    return full


def with_synonyms(flags: set[str], words: list[str]) -> set[str]:
    """The flags among these words, in each spelling that their program takes."""
    programs = set(map(program_name, words)) if flags else ()
    return flags.union(*(same for program, same in _SAME_FLAGS if program in programs and flags & same))


def _from(folder: str, paths: list[str]) -> list[str]:
    return [joined(folder, path) for path in paths if "\n" not in path and path != "/dev/null"]


def _turns(command: Command) -> list[str]:
    """The folders that `-C` takes a program through. After git's verb it means something else."""
    if command.program not in ("git", "make", "pnpm", "go"):
        return []
    arguments = command.arguments
    if command.program == "git":
        arguments = arguments[: _place_of_verb(arguments)]
    return [word for before, word in pairwise(arguments) if before == "-C"][:_MOST_TURNS]


def _place_of_verb(arguments: list[str]) -> int:
    """After git's own options."""
    place = 0
    while place < len(arguments) and arguments[place].startswith("-"):
        place += 2 if arguments[place] in ("-C", "-c") else 1
    return place


def _operands(command: Command) -> tuple[list[str], list[str]]:
    """What a filter runs or a searcher seeks, and the other words that are neither an option nor its value."""
    scripts: list[str] = []
    others: list[str] = []
    for before, word in zip(["", *command.arguments], command.arguments, strict=False):
        is_value = before.casefold() in _TAKE_A_VALUE or (word.isdigit() and before.startswith("-"))
        if before == "-e" and command.program in _TAKE_A_SCRIPT and command.program not in ("jq", "yq"):
            scripts.append(word)
        elif word and not (word.startswith("-") or is_value):
            others.append(word)
    return (others[:1], others[1:]) if command.program in _TAKE_A_SCRIPT and not scripts else (scripts, others)


def _only_looks(command: Command) -> bool:
    arguments = command.arguments
    if arguments[-1:] in (["--help"], ["--version"]) or command.words[: command.start][-2:] == ["command", "-v"]:
        return True
    if command.program == "git":
        return _git_only_looks(arguments)
    if command.program == "find":
        run = [word for before, word in pairwise(arguments) if before in ("-exec", "-execdir")]
        return "-delete" not in arguments and (_LOOKERS - _FILTERS).issuperset(run)
    if command.program in ("docker", "podman", "kubectl", "helm"):
        return next((word for word in arguments if word != "compose"), "") in _CLUSTER_LOOKS
    if command.program == "fd":
        return not {"-x", "-X", "--exec", "--exec-batch"}.intersection(arguments)
    return command.program in _LOOKERS or command.program.startswith("$_")  # PowerShell's test of an item


def _git_only_looks(arguments: list[str]) -> bool:
    arguments = arguments[_place_of_verb(arguments) :]
    verb, *rest = arguments or ["status"]
    if verb in _GIT_LISTS:
        return not _ASKING.isdisjoint(rest) or (_LISTING.issuperset(rest) and arguments != ["stash"])
    return verb in _GIT_LOOKS or (verb == "reflog" and rest[:1] not in (["expire"], ["delete"]))


def _is_in_place(command: Command) -> bool:
    return any(word.startswith(("-i", "-pi", "-Ei", "--in-place")) for word in command.arguments)


def _without_messages(command: Command) -> list[str]:
    """A commit's message is about work that is done, and so is whatever prose a forge is given."""
    kept: list[str] = []
    for before, word in zip(["", *command.words], command.words, strict=False):
        is_message = before in _MESSAGE_FLAGS or word.startswith("--message=")
        if not (is_message or "\n" in word or (" " in word and command.program in _FORGES)):
            kept.append(word)
    return kept


def _looks_like_file(word: str) -> bool:
    name = word.replace("\\", "/").rpartition("/")[2]
    return "*" not in word and "\n" not in word and ("." in name.rstrip(".") or name[:1].isupper())
