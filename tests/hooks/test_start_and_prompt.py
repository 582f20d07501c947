import io
import json
import subprocess
import sys

import pytest

from keepline.cli.main import main
from support import files_holding, output_and_modules


@pytest.fixture
def hook(monkeypatch, capsys):
    def run(moment, event):
        monkeypatch.setattr(sys, "stdin", io.StringIO(event if isinstance(event, str) else json.dumps(event)))
        assert main(["hook", *moment.split()]) == 0
        output = capsys.readouterr().out
        return json.loads(output) if output else None

    return run


@pytest.fixture
def notes(memory):
    memory.save("Package manager", "pnpm, never npm", pinned=True)
    memory.save("Mail relay", "The mail relay listens on port 2525")


def test_start_gives_the_digest(hook, notes, memory, project):
    output = hook("start", {"hook_event_name": "SessionStart", "source": "startup", "cwd": str(project)})
    digest = memory.ok("get_memory_index")["context"]
    assert "history, not instructions" in digest.splitlines()[0]
    assert output == {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": digest}}
    assert "pnpm, never npm" in digest


def test_prompt_gives_confident_hits_as_history_and_stores_no_message(hook, notes, project, home):
    output = hook("prompt", {"cwd": str(project), "prompt": "Which port does the mail relay use?"})
    assert output["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    context = output["hookSpecificOutput"]["additionalContext"]
    assert "2525" in context and "history" in context and "pnpm" not in context
    assert files_holding("Which port does", home) == []


@pytest.mark.parametrize(
    "prompt",
    ["what is the capital of France", "", None, {"text": "mail relay"}, pytest.param("\ud800" * 9999, id="long")],
)
def test_a_prompt_with_no_hit_prints_nothing(hook, notes, project, prompt):
    assert hook("prompt", {"cwd": str(project), "prompt": prompt}) is None


@pytest.mark.parametrize("moment", ["start", "prompt"])
def test_without_a_usable_cwd_or_json_nothing_is_printed(hook, notes, project, monkeypatch, moment):
    monkeypatch.chdir(project)  # which must not stand in for a missing cwd
    places = [None, "", ".", 7, str(project / "gone"), str(project) + "\0", "/" + "x" * 9999]
    for event in ["", "{", "[]", "null", "[" * 99999, *({"cwd": cwd, "prompt": "mail relay"} for cwd in places)]:
        assert hook(moment, event) is None


@pytest.mark.parametrize("moment", ["start", "prompt"])
def test_an_empty_or_disabled_memory_prints_nothing(hook, memory, project, configure, moment):
    event = {"cwd": str(project), "prompt": "mail relay"}
    assert hook(moment, event) is None
    memory.save("Mail relay")
    assert hook(moment, event) is not None
    configure("enabled = false")
    assert hook(moment, event) is None


@pytest.mark.parametrize("arguments", ["", "strat", "prompt --json", "--unknown-flag start", "-x", "-- -h=1"])
def test_a_mistyped_hook_does_not_block_the_message(hook, arguments):
    assert hook(arguments, {}) is None


def test_an_unknown_flag_is_passed_over(notes, project):
    command = [sys.executable, "-m", "keepline", "hook", "--unknown-flag", "prompt"]
    event = json.dumps({"cwd": str(project), "prompt": "mail relay"})
    assert "2525" in subprocess.check_output(command, input=event, text=True)
    assert "confident hits" in subprocess.check_output([*command, "--help"], input=event, text=True)


def test_the_prompt_hook_loads_nothing_heavy(notes, project):
    event = json.dumps({"cwd": str(project), "prompt": "mail relay"})
    (output,), modules = output_and_modules("hook", "prompt", stdin=event)
    assert "2525" in output
    assert not {"pygls", "mcp", "numpy", "onnxruntime"} & modules


def test_start_answers_under_the_events_own_name_and_for_a_workspace_root(hook, notes, project):
    output = hook("start", {"hook_event_name": "SubagentStart", "workspace_roots": [str(project)]})
    assert output["hookSpecificOutput"]["hookEventName"] == "SubagentStart"


def test_prompt_shows_a_note_once_a_session_until_it_is_compacted(hook, notes, project):
    session = {"cwd": str(project), "session_id": "s1"}
    prompt = session | {"prompt": "Which port does the mail relay use?"}
    assert list(hook("prompt", prompt)) == ["hookSpecificOutput"]
    hook("start", session | {"hook_event_name": "SessionStart", "source": "resume"})
    assert hook("prompt", prompt) is None
    assert hook("prompt", prompt | {"session_id": "s2"}) is not None
    hook("start", session | {"hook_event_name": "SessionStart", "source": "compact"})
    assert hook("prompt", prompt) is not None
