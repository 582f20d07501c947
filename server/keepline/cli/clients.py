"""`keepline mcp` and `keepline setup`: how other programs reach Keepline."""

import importlib.util
import shutil
import sys
import textwrap
from argparse import ArgumentParser

from keepline.cli.clients_recipes import CLIENTS
from keepline.cli.command import Command, Session, absolute

_ADVICE_WIDTH = 100


def mcp(session: Session) -> int:
    if importlib.util.find_spec("mcp") is None:
        print(_how_to_install(session), file=sys.stderr)
        return 1
    workspace = session.folder if session.options.workspace else None

    from keepline.mcp.server import serve

    return serve(workspace)


def setup(session: Session) -> int:
    client = CLIENTS[session.options.client]
    steps = [{"advice": session.say(*step.advice), "config": step.config} for step in client.steps(_program())]
    if client.uses_mcp and importlib.util.find_spec("mcp") is None:
        steps.insert(0, {"advice": _how_to_install(session), "config": ""})
    # Advice is printed as comments, so that it can be pasted along with the configuration.
    margin = f"{client.comment} "
    wrapper = textwrap.TextWrapper(
        _ADVICE_WIDTH, initial_indent=margin, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )
    text = "\n\n".join(f"{wrapper.fill(step['advice'])}\n{step['config']}".rstrip() for step in steps)
    row = session.say(f"memory · set-up for {session.options.client}", f"记忆 · {session.options.client} 的配置")
    return session.show(
        {"ok": True, "row": row, "text": f"{row}\n{text}" if session.options.json else text, "steps": steps}
    )


def _program() -> list[str]:
    """How another program can start Keepline."""
    if shutil.which("keepline"):
        return ["keepline"]
    if getattr(sys, "frozen", False):
        return [sys.executable]
    # The VS Code extension's copy is not installed anywhere, and runs through its launcher.
    launcher = [str(absolute(word)) for word in sys.orig_argv[1:3] if word.endswith("launch.py")]
    return [sys.executable, "-I", *(launcher or ["-m", "keepline"])]


def _how_to_install(session: Session) -> str:
    command = "pip install '.[mcp]'"
    return session.say(
        f"MCP needs the extra keepline[mcp]. In Keepline's clone, run: {command} (with pipx, add --force)",
        f"MCP 需要附加组件 keepline[mcp]。请在 Keepline 的克隆目录中运行：{command}（用 pipx 时加 --force）",
    )


def _mcp_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workspace", metavar="DIR", help="the project (default: the current folder, unless that is home or the root)"
    )


def _setup_options(parser: ArgumentParser) -> None:
    parser.add_argument("client", choices=CLIENTS, type=_client_name)


def _client_name(spelling: str) -> str:
    name = "-".join(spelling.lower().split())
    return {"nvim": "neovim", "claude": "claude-code", "vs-code": "vscode"}.get(name, name)


COMMANDS = (
    Command("mcp", "serve an assistant over MCP on stdio", mcp, _mcp_options, reports=False),
    Command("setup", "print the configuration for an editor or assistant", setup, _setup_options),
)
