"""The real chat plugins, talking to a scripted model on loopback. Each runs where variables name its checkouts."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import ROOT

CHECKOUTS = {
    "codecompanion": ("KEEPLINE_TEST_CODECOMPANION", "KEEPLINE_TEST_PLENARY"),
    "copilotchat": ("KEEPLINE_TEST_COPILOTCHAT", "KEEPLINE_TEST_PLENARY"),
    "avante": ("KEEPLINE_TEST_AVANTE", "KEEPLINE_TEST_PLENARY", "KEEPLINE_TEST_NUI"),
}
CALLS = {
    "memory_search": {"query": "mail relay", "workspace": "/somewhere/else"},
    "memory_suggest": {"title": "Staging port", "summary": "Staging listens on 8443"},
}


class ScriptedModel(BaseHTTPRequestHandler):
    """An OpenAI-style endpoint that makes `CALLS`, and signs off once it has their results."""

    def do_GET(self):
        self.reply("application/json", json.dumps({"data": [{"id": "scripted"}]}))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        answered = sum(message["role"] == "tool" for message in request["messages"])
        if due := list(CALLS)[answered : answered + self.server.calls_per_turn]:
            deltas, reason = [self.tool_call(index, name) for index, name in enumerate(due)], "tool_calls"
        else:
            deltas, reason = [{"content": "All done."}], "stop"
        choices = [{"delta": {"role": "assistant"} | delta} for delta in deltas]
        choices.append({"delta": {}, "finish_reason": reason})
        events = [json.dumps({"id": "reply", "choices": [{"index": 0} | choice]}) for choice in choices]
        self.reply("text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]))

    def tool_call(self, index, name):
        function = {"name": name, "arguments": json.dumps(CALLS[name])}
        return {"tool_calls": [{"index": index, "id": f"call_{name}", "type": "function", "function": function}]}

    def reply(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("plugin", CHECKOUTS)
def test_a_tool_call_shows_its_row_and_the_user_keeps_the_suggestion(plugin, neovim, model, memory):
    if unset := [name for name in CHECKOUTS[plugin] if not os.environ.get(name)]:
        pytest.skip(f"no checkout in {', '.join(unset)}")
    # CopilotChat runs one round of calls unasked. avante shows the second of two parallel calls as still running.
    model.calls_per_turn = 1 if plugin == "avante" else len(CALLS)
    neovim.environment |= {"SCRIPTED_MODEL": f"http://127.0.0.1:{model.server_port}", "no_proxy": "127.0.0.1"}

    neovim.play(plugin, plugins=[ROOT / "neovim", *(os.environ[name] for name in CHECKOUTS[plugin])])

    first, last = model.requests[0], model.requests[-1]
    offered = {tool["function"]["name"]: tool["function"] for tool in first["tools"]}
    tools = memory.ok("list_tools")["tools"]
    assert {name for name in offered if name.startswith("memory_")} == {tool["name"] for tool in tools}
    for tool in tools:
        assert offered[tool["name"]]["description"] == tool["description"]
        assert offered[tool["name"]]["parameters"]["properties"] == tool["inputSchema"]["properties"]

    for request in (first, last):
        assert json.dumps(request["messages"]).count("pnpm, never npm") == 1
    assert "2525" not in json.dumps(first)
    found, suggested = (message["content"] for message in last["messages"] if message["role"] == "tool")
    assert "Mail relay | The mail relay listens on port 2525" in found
    assert "Not saved" in suggested
    assert "Staging port" in memory.titles()
