"""Questions that only the git program can answer. Running it costs more than a search, so few calls ask."""

import os
import shutil
import subprocess
from pathlib import Path

_PATIENCE = 5
# Nothing that would run a program of the repository's choosing.
_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
# A partial clone fetches history as it is asked for it. Only this variable outranks every `protocol.*.allow` setting.
_NO_REMOTES = {"GIT_ALLOW_PROTOCOL": "none"}


def ask_git(root: Path, *arguments: str) -> str:
    """Empty if git is absent, slow or fails. Paths are taken as they are spelt, never as patterns."""
    return _output(root, "--literal-pathspecs", *arguments)


def is_ignored(root: Path, path: str) -> bool:
    """Whether `git add` would pass over it. A file that is tracked already never is."""
    return bool(_output(root, "check-ignore", f"./{path}"))


def _output(root: Path, *arguments: str) -> str:
    program = shutil.which("git")
    if program is None or Path(program).absolute().is_relative_to(root):  # Windows looks in the current folder first
        return ""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(
            [program, *_OPTIONS, *arguments],
            cwd=root,
            env=environment | _NO_REMOTES,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(done.stdout)
