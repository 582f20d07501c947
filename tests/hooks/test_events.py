"""`keepline hook event`, as a real process, on inputs of each assistant's shape."""

import json
import sqlite3
import subprocess
import sys

import pytest

from support import KEEPLINE, NOTE_FOR_STEP, files_holding, git, keepline, output_and_modules, repository

PATCH = "*** Begin Patch\n*** Update File: a.ts\n*** Move to: gen/a.ts\n@@\n-a\n+b\n*** End Patch"
PUSH, BUILD, ERROR = {"command": "schemer push"}, {"command": "./build"}, "error E6305"


def call(event, tool, arguments, **more):
    return {"hook_event_name": event, "tool_name": tool, "tool_input": arguments, **more}


START = {"hook_event_name": "SessionStart", "source": "startup"}
MESSAGE = {"hook_event_name": "UserPromptSubmit", "prompt": "Please cut a release"}
READ = call("PreToolUse", "Read", {"file_path": "db/a.sql"})
# For each client, the event at which each note arrives.
CHATS = {
    "claude-code": {
        "always": START,
        "message": MESSAGE,
        "read": READ,
        "command": call("PreToolUse", "Bash", PUSH),
        "edit": call("PreToolUse", "NotebookEdit", {"notebook_path": "gen/a.ipynb"}),
        "failure": call("PostToolUseFailure", "Bash", BUILD, error=f"Exit code 2\n{ERROR}", is_interrupt=False),
    },
    "codex": {
        "always": START,
        "message": MESSAGE,
        "read": call("PreToolUse", "Bash", {"command": "sed -n 1,20p db/a.sql"}),
        "command": call("PreToolUse", "Bash", PUSH),
        "edit": call("PreToolUse", "apply_patch", {"command": PATCH}),
        "failure": call("PostToolUse", "Bash", BUILD, tool_response=ERROR),
    },
    "gemini": {
        "always": START,
        "message": MESSAGE | {"hook_event_name": "BeforeAgent"},
        "read": call("AfterTool", "read_file", {"file_path": "db/a.sql"}, tool_response={"llmContent": "x"}),
        "command": call("BeforeTool", "run_shell_command", PUSH),
        "edit": call("BeforeTool", "replace", {"file_path": "gen/a.ts"}),
        "failure": call(
            "AfterTool", "run_shell_command", BUILD, tool_response={"llmContent": f"{ERROR}\nExit Code: 2"}
        ),
    },
    "opencode": {
        "always": START | {"source": "resume"},
        "message": MESSAGE,
        "read": call("PostToolUse", "read", {"filePath": "db/a.sql"}),
        "command": call("PreToolUse", "bash", PUSH),
        "edit": call("PreToolUse", "apply_patch", {"patchText": PATCH}),
        "failure": call("PostToolUseFailure", "bash", BUILD, error=ERROR),
    },
    "copilot-cli": {
        "always": START | {"source": "new"},
        "message": MESSAGE,
        "read": call("PreToolUse", "view", {"path": "db/a.sql"}),
        "command": call("PreToolUse", "Bash", PUSH),
        "edit": call("PreToolUse", "Edit", PATCH),
        "failure": call(
            "PostToolUse", "Bash", BUILD, tool_result={"text_result_for_llm": f"{ERROR}\n<completed with exit code 2>"}
        ),
    },
    "cursor": {
        "always": {"hook_event_name": "sessionStart"},
        "read": call("postToolUse", "Read", {"file_path": "db/a.sql"}, tool_output="{}"),
        "command": call("preToolUse", "Shell", PUSH),
        "edit": call("preToolUse", "Write", {"file_path": "gen/a.ts"}),
        "failure": call("postToolUseFailure", "Shell", BUILD, error_message=ERROR),
    },
    "vscode": {
        "always": START | {"source": "new"},
        "message": MESSAGE,
        "read": call("PreToolUse", "read_file", {"filePath": "db/a.sql"}),
        "command": call("PreToolUse", "run_in_terminal", PUSH),
        "edit": call("PreToolUse", "multi_replace_string_in_file", {"replacements": [{"filePath": "gen/a.ts"}]}),
        "failure": call("PostToolUse", "run_in_terminal", BUILD, tool_response=ERROR),
    },
}


@pytest.fixture(autouse=True)
def notes(memory):
    for title, summary, cue in NOTE_FOR_STEP.values():
        memory.save(title, summary, when=[cue])
    memory.close()


@pytest.fixture
def hook(project, tmp_path):
    def run(event, client="claude-code", env=None):
        place = {"session_id": "s1", "cwd": str(project)}
        if client == "cursor":
            place = {"conversation_id": "s1", "workspace_roots": [str(project)]}
        ran = keepline("hook", "event", "--client", client, cwd=tmp_path, stdin=json.dumps(place | event), env=env)
        assert (ran.returncode, ran.stderr) == (0, "")
        return json.loads(ran.stdout) if ran.stdout else None

    return run


def shown(answer):
    return [moment for moment, (_, summary, _) in NOTE_FOR_STEP.items() if summary in json.dumps(answer)]


def shape(answer):
    """An answer with the model's text and the user's row each put as a word."""
    if isinstance(answer, dict):
        return {key: shape(value) for key, value in answer.items()}
    return "ROW" if answer.startswith("memory · ") else "NOTES" if shown(answer) else answer


def expected(client, event, holds):
    flat = (
        {"permissionDecision": "deny", "permissionDecisionReason": "NOTES"} if holds else {"additionalContext": "NOTES"}
    )
    nested = {"hookSpecificOutput": {"hookEventName": event, **flat}}
    if client == "cursor":
        denial = {"permission": "deny", "agent_message": "NOTES", "user_message": "ROW"}
        return denial if holds else {"additional_context": "NOTES"}
    if client == "gemini" and holds:
        return {"decision": "deny", "reason": "NOTES", "systemMessage": "ROW"}
    return nested | {"copilot-cli": flat, "vscode": {}}.get(client, {"systemMessage": "ROW"})


@pytest.mark.parametrize("client", CHATS)
def test_each_note_arrives_once_in_the_clients_own_shape(client, hook, home):
    for moment, event in CHATS[client].items():
        answer = hook(event, client)
        assert shown(answer) == [moment]
        assert shape(answer) == expected(client, event["hook_event_name"], holds=moment in ("command", "edit"))
    assert [hook(CHATS[client][moment], client) for moment in ("read", "command")] == [None, None]
    assert files_holding("Please cut", home) == files_holding("./build", home) == []


@pytest.mark.parametrize(
    ("client", "unheard"),
    [
        ("gemini", call("BeforeTool", "run_shell_command", {"command": "cat db/a.sql"})),
        ("gemini", call("AfterTool", "read_file", {"file_path": "db/b.sql"}, tool_response={"error": {"type": "x"}})),
        ("opencode", call("PreToolUse", "bash", {"command": "cat db/a.sql"})),
        ("cursor", call("preToolUse", "Read", {"file_path": "db/a.sql"})),
        ("cursor", {"hook_event_name": "beforeReadFile", "file_path": "db/a.sql"}),
    ],
)
def test_a_note_is_not_spent_where_the_client_would_drop_it(client, unheard, hook):
    assert hook(unheard, client) is None
    assert shown(hook(CHATS[client]["read"], client)) == ["read"]


def test_a_call_that_has_run_is_not_held(hook):
    answer = hook(call("postToolUse", "Shell", PUSH, tool_output='{"exitCode":0}'), "cursor")
    assert (list(answer), shown(answer)) == (["additional_context"], ["command"])


def test_only_a_failures_output_is_matched(hook):
    assert hook(call("AfterTool", "run_shell_command", BUILD, tool_response={"llmContent": ERROR}), "gemini") is None
    assert hook(CHATS["claude-code"]["failure"] | {"is_interrupt": True}) is None
    long = CHATS["claude-code"]["failure"] | {"error": "compiling\n" * 200_000 + ERROR}
    assert shown(hook(long)) == ["failure"]


def test_a_resumed_chat_has_its_notes_and_a_compacted_one_gets_them_again(hook):
    assert [shown(hook(event)) for event in (START, READ)] == [["always"], ["read"]]
    assert [hook(event) for event in (START | {"source": "resume"}, READ)] == [None, None]
    assert [shown(hook(event)) for event in (START | {"source": "compact"}, READ)] == [["always"], ["read"]]


@pytest.mark.parametrize(("client", "again"), [("gemini", ["always"]), ("copilot-cli", ["always", "read"])])
def test_what_a_client_loses_on_resuming_comes_again(client, again, hook):
    answers = [
        hook(event, client)
        for event in (START, CHATS[client]["read"], START | {"source": "resume"}, CHATS[client]["read"])
    ]
    assert shown(answers[2:]) == again


@pytest.mark.parametrize(
    ("client", "event", "forgets"),
    [
        ("cursor", {"hook_event_name": "preCompact"}, True),
        ("gemini", {"hook_event_name": "PreCompress", "trigger": "manual"}, True),
        ("gemini", {"hook_event_name": "PreCompress", "trigger": "auto"}, False),
        ("gemini", call("AfterTool", "invoke_agent", {}), True),
    ],
)
def test_where_nothing_can_be_added_a_compaction_only_forgets(client, event, forgets, hook):
    hook(CHATS[client]["read"], client)
    assert hook(event, client) is None
    assert bool(hook(CHATS[client]["read"], client)) == forgets


def test_a_subagent_is_a_chat_of_its_own(hook):
    subagent = {"agent_id": "a1"}
    hook(READ)
    answer = hook({"hook_event_name": "SubagentStart"} | subagent)
    assert (answer["hookSpecificOutput"]["hookEventName"], shown(answer)) == ("SubagentStart", ["always"])
    assert [shown(hook(event)) for event in (READ | subagent, READ | subagent, READ)] == [["read"], [], []]


def test_copilots_subagent_starts_unnamed_and_then_has_its_own_session(hook):
    subagent = {"agent_id": "a1", "parent_agent_id": "s1"}
    assert shown(hook({"agentName": "explore"} | subagent, "copilot-cli")) == ["always"]
    question = MESSAGE | {"prompt": "commit style"}
    assert hook(question | {"session_id": "a1"} | subagent, "copilot-cli") is None
    assert shown(hook(question, "copilot-cli")) == ["always"]


def test_what_gemini_puts_before_a_message_is_not_matched(hook):
    message = {"hook_event_name": "BeforeAgent", "prompt": "<hook_context>cut a release</hook_context>\n\nHello"}
    assert hook(message, "gemini") is None


def test_claude_codes_hook_answers_cursor_in_cursors_shape(hook):
    assert list(hook(CHATS["cursor"]["read"] | {"cursor_version": "3.0"})) == ["additional_context"]


def test_the_project_stays_when_the_shell_moves(hook, project):
    (project / "db").mkdir()
    moved, variables = {"cwd": str(project / "db")}, {"CLAUDE_PROJECT_DIR": str(project)}
    assert shown(hook(call("PreToolUse", "Bash", {"command": "cat a.sql"}) | moved, env=variables)) == ["read"]
    # Another assistant that runs in Claude Code's shell inherits the variable.
    assert hook(MESSAGE | moved, "codex", env=variables) is None


def test_in_a_linked_worktree_paths_count_from_its_root(hook, open_memory, tmp_path):
    main = repository(tmp_path / "main")
    git(main, "worktree", "add", worktree := main / ".claude/worktrees/fix")
    open_memory(main).save(*NOTE_FOR_STEP["read"][:2], when=["db/**"])
    assert shown(hook(READ | {"cwd": str(worktree)}, env={"CLAUDE_PROJECT_DIR": str(main)})) == ["read"]


@pytest.mark.parametrize("client", ["cursor", "vscode"])
def test_with_several_folders_a_file_brings_its_own_folders_notes(client, hook, open_memory, project, tmp_path):
    other = repository(tmp_path / "other")
    open_memory(other).save("Other ledger", "Kept in euros", when=["db/**"])
    event = CHATS[client]["read"] | {"tool_input": {"file_path": str(other / "db/a.sql")}}
    roots = {"workspace_roots": [str(project), str(other)]} if client == "cursor" else {}
    assert "Kept in euros" in json.dumps(hook(event | roots, client))


def test_a_recall_touches_the_signal_file_and_is_logged_under_the_client(hook, open_memory, project, tmp_path):
    signal = tmp_path / "signal"
    hook(call("PreToolUse", "read_file", {"filePath": "README.md"}), "vscode", env={"KEEPLINE_SIGNAL": str(signal)})
    assert not signal.exists()
    hook(CHATS["vscode"]["read"], "vscode", env={"KEEPLINE_SIGNAL": str(signal)})
    assert signal.exists()
    assert [recall["client"] for recall in open_memory(project).ok("memory_recalled")["recalls"]] == ["vscode"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_input_is_read_as_windows_shells_send_it(encoding, project):
    event = json.dumps(MESSAGE | {"cwd": str(project), "prompt": "Café: cut a release"}, ensure_ascii=False) + "\r\n"
    assert shown(subprocess.check_output([*KEEPLINE, "hook", "event"], input=event.encode(encoding)).decode()) == [
        "message"
    ]


def test_input_that_is_whole_is_answered_though_it_is_never_closed(project):
    with subprocess.Popen(
        [*KEEPLINE, "hook", "event"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as hook:
        print(json.dumps(MESSAGE | {"cwd": str(project)}), file=hook.stdin, flush=True)
        assert (shown(hook.stdout.read()), hook.wait()) == (["message"], 0)


def test_input_that_never_ends_is_given_up(home, monkeypatch):
    monkeypatch.delenv("KEEPLINE_HOOK_SECONDS")
    with subprocess.Popen(
        [*KEEPLINE, "hook", "event"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as hook:
        print('{"prompt": "', file=hook.stdin, flush=True)
        assert (hook.wait(timeout=60), hook.stdout.read()) == (0, "")


def test_a_locked_store_or_a_huge_input_adds_and_holds_nothing(hook, home):
    push = CHATS["claude-code"]["command"]
    assert hook(push | {"padding": "x" * 20_000_000}) is None
    assert hook(push | {"padding": [[]] * 1_000_000}) is None
    (file,) = home.glob("workspaces/*/notes.db")
    locker = sqlite3.connect(file, isolation_level=None)
    locker.execute("BEGIN EXCLUSIVE")
    assert hook(push) is None
    locker.close()
    assert shown(hook(push)) == ["command"]


@pytest.mark.parametrize("words", ["event --client", "event --client nobody", "", "evnet"])
def test_a_mistyped_hook_says_so_and_blocks_nothing(words, project):
    ran = keepline("hook", *words.split(), cwd=project, stdin=json.dumps(MESSAGE | {"cwd": str(project)}))
    assert (ran.returncode, ran.stdout) == (0, "") and "usage: keepline hook" in ran.stderr


def test_a_tool_hook_loads_nothing_of_the_command_line_or_the_servers(project):
    event = json.dumps(READ | {"cwd": str(project)})
    (answer,), modules = output_and_modules("hook", "event", stdin=event)
    assert shown(answer) == ["read"]
    assert not {"argparse", "keepline.cli.command", "lark", "pygls", "mcp", "numpy"} & modules
    assert not {"hashlib", "platformdirs", "tomllib", "keepline.search", "keepline.guard"} & modules


@pytest.mark.parametrize(
    "call",
    [{"tool_input": {"file_path": "docs/other.txt"}}, {"tool_name": "Bash", "tool_input": {"command": "make html"}}],
)
def test_a_tool_hook_that_meets_nothing_loads_no_record(call, project):
    event = json.dumps(READ | call | {"cwd": str(project)})
    _, modules = output_and_modules("hook", "event", stdin=event)
    assert "keepline.recall.leads" in modules and "keepline.model" not in modules


def test_a_tool_hook_does_not_start_the_compiler(project):
    """A quoted annotation on a record's field does; see `Maybe`."""
    script = "import typing; from keepline.cli.main import main; del typing.ForwardRef; main(['hook', 'event'])"
    event = json.dumps(READ | {"cwd": str(project)})
    assert shown(subprocess.check_output([sys.executable, "-c", script], input=event, text=True)) == ["read"]
