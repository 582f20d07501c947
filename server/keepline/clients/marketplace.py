"""The assistants that take plugins from a marketplace: Claude Code, Codex and Copilot CLI.

Installing writes a marketplace of one plugin into the assistant's own folder. The repository holds the same files.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from keepline.clients import launching
from keepline.clients.assistant import (
    HOOK_SECONDS,
    MANIFEST,
    NAME,
    START_SECONDS,
    Assistant,
    Connection,
    Files,
    entries,
    json_file,
    own_memory,
)
from keepline.clients.documents import Document, Keys
from keepline.clients.edits import Change
from keepline.wording import Phrase

PLUGIN_ID = f"{NAME}@{NAME}"
# What decides where Keepline's files are.
_VARIABLES = (
    "KEEPLINE_HOME",
    "KEEPLINE_MODEL_DIR",
    *(f"XDG_{kind}_HOME" for kind in ("DATA", "CONFIG", "CACHE", "STATE")),
)
# By itself Claude Code waits 5 s for a server, which on a busy machine is less than importing the MCP SDK takes.
CLAUDE_WAIT, CLAUDE_WAIT_MS = ("env", "MCP_CONNECT_TIMEOUT_MS"), "25000"


class MarketplaceAssistant(Assistant):
    has_plugin = True
    catalogue: ClassVar[str]
    manifest: ClassVar[str]

    @property
    def settings(self) -> Document:
        return self.edits.document(self.folder / "settings.json")

    @property
    def cache(self) -> Path:
        return self.folder / "plugins/cache" / NAME

    def hooks_file(self) -> dict[str, Any]:
        return {"hooks": self.hooks()}

    def plugin(self, *, server: bool = True, hooks: bool = True) -> Files:
        place, owner = f"plugins/{self.name}", {"name": "Keepline"}
        listing = {"name": NAME, "source": f"./{place}", "description": MANIFEST["description"]}
        files: dict[str, object] = {
            self.catalogue: {"name": NAME, "description": "Keepline's plugin", "owner": owner, "plugins": [listing]},
            f"{place}/{self.manifest}": MANIFEST | {"author": owner, "license": "MIT"},
        }
        if server:
            files[f"{place}/.mcp.json"] = {"mcpServers": {NAME: self.server()}}
        if hooks:
            files[f"{place}/hooks/hooks.json"] = self.hooks_file()
        return {name: json_file(content) for name, content in files.items()}

    def install_plugin(self, files: Files) -> None:
        super().install_plugin(files)
        for keys, value in self.registration().items():
            if files:
                self.settings.put(keys, value)
            else:
                self.settings.remove(*keys[:2])

    def registration(self) -> dict[Keys, Any]:
        """The settings that `plugin install` would write. Written here, they need no program, and keep the layout."""
        source = {"source": "directory", "path": str(self.plugin_folder)}
        return {("extraKnownMarketplaces", NAME, "source"): source, ("enabledPlugins", PLUGIN_ID): True}

    def plugin_connection(self) -> Connection:
        (source_keys, source), (switch_keys, _) = self.registration().items()
        is_on = self.settings.get(*switch_keys) is True
        if self.settings.get(*source_keys) != source:  # installed from the repository, and so whole
            return Connection(is_on, is_on)
        place = self.plugin_folder / "plugins" / self.name
        return Connection(is_on and (place / ".mcp.json").exists(), is_on and (place / "hooks/hooks.json").exists())


class ClaudeCode(MarketplaceAssistant):
    name = "claude-code"
    title = "Claude Code"
    programs = ("claude",)
    catalogue = ".claude-plugin/marketplace.json"
    manifest = ".claude-plugin/plugin.json"
    windows_shell = "git-bash"
    rule = "mcp__{server}__{tool}"
    events: ClassVar = {
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
        "PostToolUseFailure": "Bash|PowerShell",
    }

    @property
    def folder(self) -> Path:
        return launching.home("CLAUDE_CONFIG_DIR", ".claude")

    @property
    def server_files(self) -> list[Path]:
        return [launching.home("CLAUDE_CONFIG_DIR") / ".claude.json"]

    @property
    def hook_files(self) -> list[Path]:
        return [self.folder / "settings.json"]

    @property
    def plugin_server_name(self) -> str:
        return f"plugin_{NAME}_{NAME}"

    def server_options(self) -> dict[str, Any]:
        return {"alwaysLoad": True}

    def server_tables(self) -> Iterator[tuple[Document, Keys]]:
        state = self.edits.document(self.server_files[0])
        yield state, (self.servers_key,)
        yield from ((state, ("projects", path, self.servers_key)) for path, _ in entries(state.get("projects")))

    def connect(self, *, hooks: bool) -> list[Change]:
        # One project's own entry hides the user's of the same name, but would stand beside a plugin's.
        for state, keys, _ in self.our_servers()[:1]:
            if keys[0] == "projects":
                state.put((self.servers_key, keys[-1]), {"type": "stdio", **self.server()})
        return super().connect(hooks=hooks)

    def install_plugin(self, files: Files) -> None:
        super().install_plugin(files)
        # It notes a plugin down at its next start, and would go on looking for one that has gone or moved.
        known = self.edits.document(self.folder / "plugins/known_marketplaces.json")
        if not files or known.get(NAME, "source", "path") != str(self.plugin_folder):
            known.remove(NAME)
            installed = self.edits.document(self.folder / "plugins/installed_plugins.json")
            if installed.get("plugins", PLUGIN_ID):
                others = {key: value for key, value in entries(installed.get("plugins")) if key != PLUGIN_ID}
                installed.put(("plugins",), others)
            self.edits.empty(self.cache)
        self._wait_for_servers(bool(files))

    def _wait_for_servers(self, is_wanted: bool) -> None:
        if is_wanted and self.settings.get(*CLAUDE_WAIT) is None:
            self.settings.put(CLAUDE_WAIT, CLAUDE_WAIT_MS)
        elif not is_wanted and self.settings.get(*CLAUDE_WAIT) == CLAUDE_WAIT_MS:
            self.settings.remove(*CLAUDE_WAIT)

    def approve(self, servers: list[str]) -> None:
        self.set_rules(self.settings, ("permissions", "allow"), self.rule, servers)

    def own_advice(self, *, hooks: bool) -> list[Phrase]:
        if self.settings.get("autoMemoryEnabled") is False:
            return []
        bring = Phrase("`keepline import` offers what that memory holds.", "`keepline import` 可导入其中的内容。")
        return [own_memory('settings.json > "autoMemoryEnabled": false'), bring]


class Codex(MarketplaceAssistant):
    """It asks no leave for the approved tools, by their annotations."""

    name = "codex"
    title = "Codex"
    programs = ("codex",)
    catalogue = ".agents/plugins/marketplace.json"
    manifest = ".codex-plugin/plugin.json"
    servers_key = "mcp_servers"
    trust_advice = Phrase(
        "Trust Keepline's hooks in Codex, at its next start or under /hooks. Until then it skips them in silence.",
        "请在 Codex 下次启动时或在 /hooks 中信任 Keepline 的钩子，否则它会静默跳过这些钩子。",
    )
    events: ClassVar = {
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Bash|apply_patch",
        "PostToolUse": "Bash",
    }

    @property
    def folder(self) -> Path:
        return launching.home("CODEX_HOME", ".codex")

    @property
    def server_files(self) -> list[Path]:
        return [self.folder / "config.toml"]

    @property
    def hook_files(self) -> list[Path]:
        return [self.folder / "hooks.json", self.folder / "config.toml"]

    @property
    def settings(self) -> Document:
        return self.edits.document(self.folder / "config.toml")

    def server_options(self) -> dict[str, Any]:
        # It waits only for a required server, and opens no chat if that fails.
        required = {"required": True} if self.program is launching.ON_PATH or launching.has_mcp() else {}
        options = {"env_vars": list(_VARIABLES), "omit_tools_from": ["deferred"], "startup_timeout_sec": START_SECONDS}
        return options | required

    def registration(self) -> dict[Keys, Any]:
        source = {"source_type": "local", "source": str(self.plugin_folder)}
        return {("marketplaces", NAME): source, ("plugins", PLUGIN_ID, "enabled"): True}

    def install_plugin(self, files: Files) -> None:
        super().install_plugin(files)
        if not files:
            self.edits.empty(self.cache)
            for hook, _ in entries(self.settings.get("hooks", "state")):  # the user's trust, of no use any more
                if hook.startswith(f"{PLUGIN_ID}:"):
                    self.settings.remove("hooks", "state", hook)

    def connect(self, *, hooks: bool) -> list[Change]:
        """It runs a plugin from a copy that only its own program makes. Failing that, its settings do as well."""
        if program := shutil.which("codex"):
            changes = super().connect(hooks=hooks)
            if (self.cache.is_dir() and not changes) or _succeeds([program, "plugin", "add", PLUGIN_ID], self.folder):
                return changes
        self.has_plugin = False
        return super().connect(hooks=hooks)

    def own_advice(self, *, hooks: bool) -> list[Phrase]:
        memory = (
            [own_memory("config.toml > [features] memories = false")]
            if self.settings.get("features", "memories")
            else []
        )
        required = Phrase(
            "Before you ever remove Keepline, run `keepline setup codex --uninstall`: Codex opens no chat without it.",
            "卸载 Keepline 之前，请先运行 `keepline setup codex --uninstall`，否则 Codex 将无法开始对话。",
        )
        return [self.trust_advice] * hooks + memory + [required] * ("required" in self.server_options())


class CopilotCli(MarketplaceAssistant):
    """It asks no leave for tools that only read, and keeps other approvals by project."""

    name = "copilot-cli"
    title = "Copilot CLI"
    programs = ("copilot",)
    catalogue = ".github/plugin/marketplace.json"
    manifest = "plugin.json"
    groups_hooks = False
    events: ClassVar = {
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreCompact": "",
        "PreToolUse": "Read|Edit|Write|Bash",
        "PostToolUse": "Bash|bash|powershell",
        "PostToolUseFailure": "Bash|bash|powershell",
    }

    @property
    def folder(self) -> Path:
        return launching.home("COPILOT_HOME", ".copilot")

    @property
    def server_files(self) -> list[Path]:
        return [self.folder / "mcp-config.json"]

    @property
    def hook_files(self) -> list[Path]:
        ours = [file for file in self.folder.glob("hooks/*.json") if NAME.encode() in (self.edits.read(file) or b"")]
        return [self.folder / "settings.json", *sorted(ours)]

    def server_options(self) -> dict[str, Any]:
        # Without `cwd`, a plugin's server starts in the plugin's folder and takes that for the project.
        return {"type": "local", "tools": ["*"], "deferTools": "never", "cwd": "."}

    def hook(self) -> dict[str, Any]:
        # A hook that fails denies the call here, so a Keepline that has been removed must not count as failing.
        bash, powershell = (launching.command_line(self.hook_words, shell) for shell in ("sh", "powershell"))
        lines = {"bash": f"{bash} || true", "powershell": f"{powershell}; exit 0"}
        return {"type": "command", **lines, "timeoutSec": HOOK_SECONDS}

    def hooks_file(self) -> dict[str, Any]:
        return {"version": 1, "hooks": self.hooks()}

    def own_advice(self, *, hooks: bool) -> list[Phrase]:
        leave = Phrase(
            "It asks in each project before a suggestion; approve that for good, since a suggestion saves nothing.",
            "它在每个项目中首次提建议前会询问；建议不会保存任何内容，可以选择始终允许。",
        )
        return [leave] + [own_memory("/memory off")] * (self.settings.get("memory") is not False)


def _succeeds(command: list[str], folder: Path) -> bool:
    environment = os.environ | {"CODEX_HOME": str(folder)}
    try:
        ran = subprocess.run(
            command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=START_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return ran.returncode == 0
