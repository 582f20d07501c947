"""The configuration that `keepline setup CLIENT` prints, for those who would rather paste it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import tomlkit

from keepline.clients.assistant import APPROVED, HOOK_SECONDS, NAME
from keepline.clients.editors import Cursor, Zed
from keepline.clients.gemini import Gemini
from keepline.clients.launching import Program, command_line, shell_here
from keepline.clients.marketplace import CLAUDE_WAIT, CLAUDE_WAIT_MS, ClaudeCode, Codex, CopilotCli
from keepline.clients.opencode import Opencode
from keepline.wording import Phrase
from keepline.workspace.open_folders import may_be_project


class Step(NamedTuple):
    advice: Phrase
    config: str = ""


class Recipe(NamedTuple):
    comment: str  # how a comment starts in its configuration
    steps: Callable[[Program, Path], list[Step]]  # given the project's folder


_HOOKS_ADVICE = Phrase(
    "Optional: hooks that bring a note when a message, a file, a command or an error calls for it. In {}:",
    "可选：用钩子在消息、文件、命令或报错涉及某条笔记时带入它。写入 {}：",
)
_LEAVE_ADVICE = Phrase(
    "So that it searches, reads and suggests without asking, in {}:", "要让它无需询问即可搜索、读取和提建议，写入 {}："
)
_WAIT_ADVICE = Phrase(
    "So that it waits for the server, add alwaysLoad to that entry in ~/.claude.json:",
    "要让它等待服务器启动，请在 ~/.claude.json 的该项中加上 alwaysLoad：",
)
_WAIT_LONGER_ADVICE = Phrase(
    "So that it waits long enough on a busy machine, in {}:", "要让它在机器繁忙时等得够久，写入 {}："
)
_NO_MEMORY = Phrase("It has no memory of its own to switch off.", "它没有需要关闭的内置记忆。")
_UNTICK_COPILOT_MEMORY = Phrase(
    "So that notes are not split, untick memory under Configure Tools in the chat. Some versions take a setting too:",
    "为免笔记分散两处，请在聊天的「配置工具」中取消勾选 memory。部分版本也可用这项设置：",
)
_KEEP_BY_HAND = Phrase(
    'To keep a suggestion, answer "keep it", run `keepline keep`, or use Keep in your editor.',
    "要保留建议，可回答「保留」、运行 `keepline keep`，或在编辑器中选择保留。",
)

_NEOVIM = """\
vim.lsp.config('keepline', {
  cmd = { %s },
  root_dir = function(buf, on_dir)
    on_dir(vim.fs.root(buf, '.git') or vim.fn.getcwd())
  end,
})
vim.lsp.enable('keepline')"""

_HELIX_LANGUAGES = """\
[[language]]
name = "markdown"
language-servers = ["marksman", "markdown-oxide", "keepline"]

[[language]]
name = "python"
language-servers = ["ty", "ruff", "jedi", "pylsp", "keepline"]

[[language]]
name = "rust"
language-servers = ["rust-analyzer", "keepline"]"""

_EMACS = """\
(require 'eglot)

(defvar keepline--servers (make-hash-table :test #'equal))

(defun keepline--server ()
  "Return this project's Keepline connection, starting it if need be."
  (let* ((project (or (project-current) (cons 'transient default-directory)))
         (server (gethash project keepline--servers))
         (eglot-sync-connect t)
         (eglot-autoreconnect nil))
    (if (and server (jsonrpc-running-p server))
        server
      ;; No buffer is in `keepline-mode', so this connection manages none.
      (puthash project
               (eglot '(keepline-mode) project 'eglot-lsp-server '(%s) '("keepline"))
               keepline--servers))))

(defun keepline-call (operation &rest arguments)
  "Run OPERATION with the plist ARGUMENTS, show its text and return its result."
  (let ((result (jsonrpc-request (keepline--server) :workspace/executeCommand
                                 (list :command (concat "keepline." operation)
                                       :arguments (vector (or arguments (make-hash-table)))))))
    (message "%%s" (plist-get result :text))
    result))

(defun keepline-save (title summary)
  "Save a note with TITLE and SUMMARY."
  (interactive "sTitle: \\nsSummary: ")
  (keepline-call "memory_write" :title title :summary summary))

(defun keepline-search (query)
  "Search the project's notes for QUERY."
  (interactive "sSearch memory: ")
  (keepline-call "memory_search" :query query))

(defun keepline-keep ()
  "Offer to keep each suggestion that waits."
  (interactive)
  (seq-doseq (draft (plist-get (keepline-call "memory_pending") :suggestions))
    (when (y-or-n-p (concat (plist-get draft :row) " "))
      (keepline-call "memory_keep" :suggestionId (plist-get draft :suggestionId)))))"""


def _neovim(program: Program, project: Path) -> list[Step]:
    words = ", ".join("'" + word.replace("\\", "\\\\").replace("'", "\\'") + "'" for word in [*program, "lsp"])
    return [
        Step(Phrase("In init.lua (Neovim 0.11 or later):", "写入 init.lua（Neovim 0.11 及以上）："), _NEOVIM % words),
        Step(
            Phrase(
                "The plugin in the repository's neovim/ folder adds :Keepline and the chat adapters, and needs only"
                " the last line. CodeCompanion has a `memory` tool of its own: leave it out of `default_tools`.",
                "仓库 neovim/ 目录中的插件提供 :Keepline 和聊天适配器，装了它只需最后一行。"
                "CodeCompanion 自带 `memory` 工具：不要把它放进 `default_tools`。",
            )
        ),
    ]


def _helix(program: Program, project: Path) -> list[Step]:
    server = {"command": program[0], "args": [*program[1:], "lsp"]}
    return [
        Step(_in("~/.config/helix/languages.toml"), _toml({"language-server": {NAME: server}})),
        Step(
            Phrase(
                "Then add it to each language you use. A list replaces the default one, which `hx --health LANGUAGE`"
                " shows. Keep is a code action (space a), and notes show on hover (space k).",
                "再把它加入你使用的每种语言。列表会替换默认值，默认值可用 `hx --health 语言` 查看。"
                "保留是一个代码操作（空格 a），悬停（空格 k）可查看笔记。",
            ),
            _HELIX_LANGUAGES,
        ),
        Step(_NO_MEMORY),
    ]


def _emacs(program: Program, project: Path) -> list[Step]:
    advice = Phrase(
        "In init.el. This is a second Eglot connection, which leaves each buffer's own server alone:",
        "写入 init.el。这是第二个 Eglot 连接，不影响各缓冲区自己的服务器：",
    )
    return [Step(advice, _EMACS % " ".join(_json(word) for word in [*program, "lsp"])), Step(_NO_MEMORY)]


def _claude_code(program: Program, project: Path) -> list[Step]:
    claude, settings = ClaudeCode(program), "~/.claude/settings.json"
    add = ["claude", "mcp", "add", "--scope", "user", NAME, "--", *program, "mcp"]
    rules = [claude.rule.format(server=NAME, tool=tool) for tool in APPROVED]
    return [
        Step(Phrase("Run once:", "运行一次："), command_line(add, shell_here())),
        Step(_filled(_LEAVE_ADVICE, settings), _json({"permissions": {"allow": rules}})),
        Step(_WAIT_ADVICE, _json({"mcpServers": {NAME: claude.server()}})),
        Step(_filled(_WAIT_LONGER_ADVICE, settings), _json({"env": {CLAUDE_WAIT[1]: CLAUDE_WAIT_MS}})),
        Step(_switch_off(settings), _json({"autoMemoryEnabled": False})),
        Step(_filled(_HOOKS_ADVICE, settings), _json({"hooks": claude.hooks()})),
        Step(_KEEP_BY_HAND),
    ]


def _codex(program: Program, project: Path) -> list[Step]:
    codex, settings = Codex(program), "~/.codex/config.toml"
    return [
        Step(_in(settings), _toml({"mcp_servers": {NAME: codex.server()}})),
        Step(_switch_off(settings), "[features]\nmemories = false"),
        Step(_filled(_HOOKS_ADVICE, settings), _toml({"hooks": codex.hooks()})),
        Step(codex.trust_advice),
        Step(_KEEP_BY_HAND),
    ]


def _gemini(program: Program, project: Path) -> list[Step]:
    gemini, settings = Gemini(program), "~/.gemini/settings.json"
    return [
        Step(_in(settings), _json({"mcpServers": {NAME: gemini.server()}})),
        Step(_filled(_LEAVE_ADVICE, "~/.gemini/policies/keepline.toml"), gemini.policy([NAME]).strip()),
        Step(_filled(_HOOKS_ADVICE, settings), _json({"hooks": gemini.hooks()})),
        Step(_KEEP_BY_HAND),
    ]


def _opencode(program: Program, project: Path) -> list[Step]:
    return [
        Step(_in("~/.config/opencode/opencode.json"), _json({"mcp": {NAME: Opencode(program).server()}})),
        Step(Phrase("Recall takes a plugin, which --install writes.", "自动带入需要插件，由 --install 写入。")),
        Step(_NO_MEMORY),
        Step(_KEEP_BY_HAND),
    ]


def _copilot_cli(program: Program, project: Path) -> list[Step]:
    copilot = CopilotCli(program)
    return [
        Step(_in("~/.copilot/mcp-config.json"), _json({"mcpServers": {NAME: copilot.server()}})),
        Step(_switch_off("~/.copilot/settings.json"), _json({"memory": False})),
        Step(_filled(_HOOKS_ADVICE, "~/.copilot/hooks/keepline.json"), _json(copilot.hooks_file())),
        Step(_KEEP_BY_HAND),
    ]


def _cursor(program: Program, project: Path) -> list[Step]:
    cursor = Cursor(program)
    return [
        Step(
            Phrase("In the project's .cursor/mcp.json:", "写入项目的 .cursor/mcp.json："),
            _json({"mcpServers": {NAME: cursor.server()}}),
        ),
        Step(_filled(_HOOKS_ADVICE, "~/.cursor/hooks.json"), _json({"version": 1, "hooks": cursor.hooks()})),
        Step(
            Phrase(
                "If your version has Memories in Cursor Settings, under Rules, switch them off.",
                "如果你的版本在 Cursor Settings 的 Rules 下有 Memories，请关闭它。",
            )
        ),
        Step(_KEEP_BY_HAND),
    ]


def _zed(program: Program, project: Path) -> list[Step]:
    zed = Zed(program)
    advice = Phrase(
        "Zed does not tell a server which project is open. So run this in each project, and put what it prints in"
        " that project's .zed/settings.json:",
        "Zed 不会告诉服务器当前是哪个项目。请在每个项目中运行本命令，并把输出写入该项目的 .zed/settings.json：",
    )
    server = zed.server() | (zed.launch_in(project) if may_be_project(project) else {})
    return [
        Step(advice, _json({"context_servers": {NAME: server}})),
        Step(_NO_MEMORY),
        Step(_KEEP_BY_HAND),
    ]


def _vscode(program: Program, project: Path) -> list[Step]:
    line = command_line([*program, "hook", "event", "--client", "vscode"], shell_here())
    events = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")
    hooks = {event: [{"type": "command", "command": line, "timeout": HOOK_SECONDS}] for event in events}
    extension = Phrase(
        "The Keepline extension gives the chat its tools. For recall, run its command Turn On Recall in Agent Mode.",
        "Keepline 扩展会为聊天提供工具。要开启自动带入，请运行它的相应命令。",
    )
    by_hand = Phrase(
        "Only if you don't use that command, the same hooks can go in .github/hooks/keepline.json:",
        "仅当不使用该命令时，才把同样的钩子写入 .github/hooks/keepline.json：",
    )
    return [
        Step(extension),
        Step(_UNTICK_COPILOT_MEMORY, _json({"github.copilot.chat.tools.memory.enabled": False})),
        Step(by_hand, _json({"hooks": hooks})),
    ]


RECIPES = {
    "neovim": Recipe("--", _neovim),
    "helix": Recipe("#", _helix),
    "emacs": Recipe(";;", _emacs),
    "vscode": Recipe("//", _vscode),
    "claude-code": Recipe("#", _claude_code),
    "codex": Recipe("#", _codex),
    "gemini": Recipe("//", _gemini),
    "opencode": Recipe("//", _opencode),
    "copilot-cli": Recipe("//", _copilot_cli),
    "cursor": Recipe("//", _cursor),
    "zed": Recipe("//", _zed),
}


def _in(file: str) -> Phrase:
    return _filled(Phrase("In {}:", "写入 {}："), file)


def _switch_off(file: str) -> Phrase:
    advice = Phrase(
        "Its built-in memory would compete with Keepline. To switch it off, in {}:",
        "它的内置记忆会与 Keepline 冲突。要关闭它，写入 {}：",
    )
    return _filled(advice, file)


def _filled(phrase: Phrase, value: str) -> Phrase:
    return Phrase(phrase.en.format(value), phrase.zh.format(value))


def _toml(value: dict[str, object]) -> str:
    return tomlkit.dumps(value).strip()


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
