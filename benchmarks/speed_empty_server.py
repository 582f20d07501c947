"""The floor for any pygls server: one command that does nothing."""

from pygls.lsp.server import LanguageServer

server = LanguageServer("empty", "0")
server.command("keepline.memory_search")(lambda *arguments: {"ok": True})
server.start_io()
