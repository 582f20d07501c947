import json
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

from keepline.cli.clients_recipes import CLIENTS
from keepline.cli.main import main
from support import ROOT


def test_neovim_gets_the_readmes_snippet(configs):
    snippet = re.search(r"```lua\n(.*?)\n```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert configs("neovim") == [snippet]


def test_toml_is_valid_as_printed(setup):
    assert tomllib.loads(setup("helix"))["language-server"] == {"keepline": {"command": "keepline", "args": ["lsp"]}}
    assert tomllib.loads(setup("codex")) == {
        "mcp_servers": {"keepline": {"command": "keepline", "args": ["mcp"]}},
        "features": {"memories": False},
    }


def test_cursor_and_zed_get_their_own_shapes(configs):
    cursor, zed = json.loads(*configs("cursor")), json.loads(*configs("zed"))
    assert cursor["mcpServers"]["keepline"]["args"] == ["mcp", "--workspace", "${workspaceFolder}"]
    assert zed == {"context_servers": {"keepline": {"command": "keepline", "args": ["mcp"], "env": {}}}}


def test_claude_code_and_vs_code_get_the_same_hooks_and_a_switch_for_their_own_memory(configs):
    add, switch, claude = configs("Claude Code")
    assert add == "claude mcp add --scope user keepline -- keepline mcp"
    assert json.loads(switch) == {"autoMemoryEnabled": False}
    switch, vscode = configs("vscode")
    assert json.loads(switch) == {"github.copilot.chat.tools.memory.enabled": False}
    hooks = json.loads(vscode)["hooks"]
    assert {event: hook["command"] for event, (hook,) in hooks.items()} == {
        "SessionStart": "keepline hook start",
        "UserPromptSubmit": "keepline hook prompt",
    }
    assert json.loads(claude)["hooks"] == {event: [{"hooks": hooks[event]}] for event in hooks}


def test_off_the_path_the_printed_command_still_runs(configs, monkeypatch, memory, project):
    monkeypatch.setenv("PATH", "")
    memory.save("Mail relay")
    (hook,) = json.loads(configs("vscode")[-1])["hooks"]["SessionStart"]
    event = json.dumps({"cwd": str(project)})
    assert "Mail relay" in subprocess.check_output(shlex.split(hook["command"]), input=event, text=True)


def test_a_bundled_copy_is_started_as_it_was(configs, monkeypatch, tmp_path):
    def command():
        server = json.loads(*configs("zed"))["context_servers"]["keepline"]
        return [server["command"], *server["args"]]

    launched = [sys.executable, "-I", str(tmp_path / "launch.py")]
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "orig_argv", [*launched, "setup", "zed"])
    assert command() == [*launched, "mcp"]
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert command() == [sys.executable, "mcp"]


@pytest.mark.parametrize("client", CLIENTS)
def test_each_client_is_documented_and_no_file_is_touched(client, setup, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    monkeypatch.chdir(tmp_path)
    assert "写入" in setup(client)
    assert list(tmp_path.iterdir()) == []
    assert f"`{client}`" in (ROOT / "docs/clients.md").read_text(encoding="utf-8")


def test_without_the_extra_it_says_how_to_install_it(setup, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert main(["mcp"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and "pip install '.[mcp]'" in printed.err
    assert "keepline[mcp]" in setup("zed")
