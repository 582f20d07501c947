"""What each editor and assistant needs in its configuration."""

import json
import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from keepline.wording import Phrase

Program = Sequence[str]  # the words that start Keepline


class Step(NamedTuple):
    advice: Phrase
    config: str = ""


class Client(NamedTuple):
    comment: str  # how a comment starts in its configuration
    steps: Callable[[Program], list[Step]]
    uses_mcp: bool = False


_HOOKS_ADVICE = Phrase(
    "Optional: hooks that add the digest to each new chat, and confident hits to each message. In {}:",
    "可选：用钩子在新对话中加入摘要，并在每条消息中加入有把握的命中。写入 {}：",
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


def _neovim(program: Program) -> list[Step]:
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


def _helix(program: Program) -> list[Step]:
    return [
        Step(_in("~/.config/helix/languages.toml"), _toml_server("language-server.keepline", [*program, "lsp"])),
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


def _emacs(program: Program) -> list[Step]:
    advice = Phrase(
        "In init.el. This is a second Eglot connection, which leaves each buffer's own server alone:",
        "写入 init.el。这是第二个 Eglot 连接，不影响各缓冲区自己的服务器：",
    )
    return [Step(advice, _EMACS % " ".join(_quoted(word) for word in [*program, "lsp"])), Step(_NO_MEMORY)]


def _claude_code(program: Program) -> list[Step]:
    add = ["claude", "mcp", "add", "--scope", "user", "keepline", "--", *program, "mcp"]
    hooks = {event: [{"hooks": [hook]}] for event, hook in _hooks(program).items()}
    return [
        Step(Phrase("Run once:", "运行一次："), shlex.join(add)),
        Step(_switch_off("~/.claude/settings.json"), _json({"autoMemoryEnabled": False})),
        Step(_filled(_HOOKS_ADVICE, "~/.claude/settings.json"), _json({"hooks": hooks})),
        Step(_KEEP_BY_HAND),
    ]


def _cursor(program: Program) -> list[Step]:
    server = {"type": "stdio", **_launch([*program, "mcp", "--workspace", "${workspaceFolder}"])}
    return [
        Step(
            Phrase("In the project's .cursor/mcp.json:", "写入项目的 .cursor/mcp.json："),
            _json({"mcpServers": {"keepline": server}}),
        ),
        Step(
            Phrase(
                "If your version has Memories in Cursor Settings, under Rules, switch them off.",
                "如果你的版本在 Cursor Settings 的 Rules 下有 Memories，请关闭它。",
            )
        ),
        Step(_KEEP_BY_HAND),
    ]


def _codex(program: Program) -> list[Step]:
    return [
        Step(_in("~/.codex/config.toml"), _toml_server("mcp_servers.keepline", [*program, "mcp"])),
        Step(_switch_off("~/.codex/config.toml"), "[features]\nmemories = false"),
        Step(_KEEP_BY_HAND),
    ]


def _zed(program: Program) -> list[Step]:
    server = {**_launch([*program, "mcp"]), "env": {}}
    return [
        Step(_in("settings.json"), _json({"context_servers": {"keepline": server}})),
        Step(_NO_MEMORY),
        Step(_KEEP_BY_HAND),
    ]


def _vscode(program: Program) -> list[Step]:
    hooks = {event: [hook] for event, hook in _hooks(program).items()}
    return [
        Step(Phrase("The Keepline extension gives the chat its tools.", "Keepline 扩展会为聊天提供工具。")),
        Step(_UNTICK_COPILOT_MEMORY, _json({"github.copilot.chat.tools.memory.enabled": False})),
        Step(_filled(_HOOKS_ADVICE, ".github/hooks/keepline.json"), _json({"hooks": hooks})),
    ]


CLIENTS = {
    "neovim": Client("--", _neovim),
    "helix": Client("#", _helix),
    "emacs": Client(";;", _emacs),
    "claude-code": Client("#", _claude_code, uses_mcp=True),
    "cursor": Client("//", _cursor, uses_mcp=True),
    "codex": Client("#", _codex, uses_mcp=True),
    "zed": Client("//", _zed, uses_mcp=True),
    "vscode": Client("//", _vscode),
}


def _hooks(program: Program) -> dict[str, dict[str, object]]:
    return {
        event: {"type": "command", "command": shlex.join([*program, "hook", moment]), "timeout": 10}
        for event, moment in (("SessionStart", "start"), ("UserPromptSubmit", "prompt"))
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


def _launch(words: Program) -> dict[str, object]:
    return {"command": words[0], "args": list(words[1:])}


def _toml_server(table: str, words: Program) -> str:
    return f"[{table}]\ncommand = {_quoted(words[0])}\nargs = [{', '.join(map(_quoted, words[1:]))}]"


def _quoted(word: str) -> str:
    """A string that JSON, TOML and Emacs Lisp all read alike."""
    return json.dumps(word, ensure_ascii=False)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)
