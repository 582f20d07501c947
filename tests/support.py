"""What tests share: the operations in this process, the real server, the command line, and git."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from keepline.memory.runtime import Front, Runtime
from keepline.operations.running import context_for, run
from keepline.workspace.open_folders import OpenFolders

ROOT = Path(__file__).parent.parent
KEEPLINE = [sys.executable, "-m", "keepline"]
# Read before any test hides it. `keepline model download` fills this folder.
MODEL_DIR = os.environ.get("KEEPLINE_MODEL_DIR")
# A title, a summary and a cue for each step of a chat.
NOTE_FOR_STEP = {
    "always": ("Commit style", "Subjects stay under fifty characters", "always"),
    "message": ("Release day", "Releases leave on Thursdays", "cut a release"),
    "read": ("Ledger table", "Amounts are stored in cents", "db/**"),
    "command": ("Schema changes", "Migrations only; a push drifted staging", "schemer push"),
    "edit": ("Generated client", "Comes from the codegen script", "gen/**"),
    "failure": ("Stale build cache", "Cured by removing the cache folder", "E6305"),
}


def missing(reason):
    """Skip a test that lacks an editor, a model or an extra. CI installs them all, so there it fails."""
    if os.environ.get("KEEPLINE_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)


class RecordingFront(Front):
    def __init__(self):
        self.notices = []

    def notify(self, message):
        self.notices.append(message)


class Memory:
    """Keepline in this process, on some open folders. `call` returns any result, and `ok` only a success."""

    def __init__(self, *folders):
        self.front = RecordingFront()
        self.runtime = Runtime("test", self.front)
        self.folders = OpenFolders(folders)

    def call(self, operation, /, **arguments):
        result = run(self.runtime, self.folders, operation, arguments)
        assert "unexpected error" not in result["row"], Path(os.environ["KEEPLINE_HOME"], "keepline.log").read_text()
        return json.loads(json.dumps(result))

    def ok(self, operation, /, **arguments):
        result = self.call(operation, **arguments)
        assert result["ok"], result
        return result

    def save(self, title, summary="A summary", **arguments):
        return self.ok("memory_save", title=title, summary=summary, **arguments)["id"]

    def note(self, note_id):
        return self.ok("memory_get", id=note_id)["note"]

    def found(self, query, **arguments):
        return [hit["title"] for hit in self.ok("memory_search", query=query, **arguments)["hits"]]

    def titles(self, **arguments):
        return [note["title"] for note in self.ok("memory_list", **arguments)["notes"]]

    @property
    def context(self):
        return context_for(self.runtime, self.folders)

    def close(self):
        """Also finishes background work: the use record and the day's backup."""
        self.runtime.close(patience=60)


def keepline(*arguments, cwd, stdin="", env=None):
    """Run the command line."""
    environment = os.environ | (env or {})
    command = [*KEEPLINE, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, input=stdin, env=environment, capture_output=True, encoding="utf-8")


def output_and_modules(*arguments, cwd=None, stdin=""):
    """What the command line prints, and the modules that it loads for that."""
    script = "import sys; from keepline.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output(
        [sys.executable, "-c", script, *arguments], cwd=cwd, input=stdin, encoding="utf-8"
    )
    *output, modules = printed.splitlines()
    return output, set(modules.split())


def bound_by_permissions(command):
    """The command, without root's leave to write anywhere."""
    if os.name == "nt":
        pytest.skip("needs POSIX permissions")
    if os.geteuid() != 0:
        return command
    if not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is missing")
    return ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]


def git(folder, *arguments):
    if not shutil.which("git"):
        missing("needs git")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    command = ["git", *identity, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def repository(folder):
    folder.mkdir(parents=True, exist_ok=True)
    if shutil.which("git"):
        git(folder, "init")
        git(folder, "commit", "--allow-empty", "-m", "Start")
    else:  # as under Wine. Keepline reads these files itself, so most tests need no more
        for name in ("objects", "refs/heads"):
            (folder / ".git" / name).mkdir(parents=True, exist_ok=True)
        (folder / ".git/HEAD").write_bytes(b"ref: refs/heads/main\n")
        (folder / ".git/refs/heads/main").write_bytes(b"1" * 40 + b"\n")
    return folder


def files_holding(text, folder):
    """Read by another process, since closing a store's file in this one would drop its locks."""
    script = (
        "import json, pathlib, sys; text, folder = json.load(sys.stdin);"
        "print(json.dumps([path.name for path in pathlib.Path(folder).rglob('*')"
        " if path.is_file() and text.encode().lower() in path.read_bytes().lower()]))"
    )
    question = json.dumps([text, str(folder)])
    return json.loads(subprocess.check_output([sys.executable, "-S", "-c", script], input=question, text=True))
