"""Whatever arrives, a request is answered and the server goes on."""

import json
import sys

import pytest

from keepline.lsp.framing import framed


def command(arguments, name="keepline.memory_save"):
    return json.dumps(
        {
            "jsonrpc": "2.0",
            "id": "x",
            "method": "workspace/executeCommand",
            "params": {"command": name, "arguments": "@"},
        }
    ).replace('"@"', arguments)


def request(method, **rest):
    return json.dumps({"jsonrpc": "2.0", "id": "x", "method": method, **rest})


def outcome(reply):
    return reply["error"]["code"] if "error" in reply else reply["result"].get("code", "ok")


def bad_messages():
    big = "a" * (9 << 20)
    return [
        (framed("{not json"), None, -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe", None, -32700),
        (framed("[1, 2]"), None, -32600),
        (framed(json.dumps({"jsonrpc": "2.0", "id": [], "method": "shutdown"})), None, -32600),
        (framed(json.dumps({"id": "x"})), "x", -32600),
        (framed(request("no/such/method")), "x", -32601),
        (framed(request("initialize", params={"capabilities": {}})), "x", -32600),
        (framed(request("initialized", params={})), "x", -32600),
        (framed(request("textDocument/hover", params={"position": 3})), "x", -32602),
        (framed(request("workspace/executeCommand", params=7)), "x", -32602),
        (framed(command("[]", "keepline.nothing")), "x", -32602),
        (framed(command('[{"workspace": "/tmp/\\ud800"}]')), "x", "no_workspace"),
        (framed(command(json.dumps([{"workspace": "/a" * 30_000}]))), "x", "no_workspace"),
        (framed(command("[1, 2]")), "x", "invalid"),
        (framed(command('["text"]')), "x", "invalid"),
        (framed(command("null")), "x", "invalid"),
        (framed(command("[[]]", "keepline.memory_list")), "x", "ok"),
        (framed(command('[{"workspace": {}, "scope": []}]')), "x", "invalid"),
        (framed(command('[{"title": "a\\ud800\\u0000", "summary": "b", "jsonrpc": "2.0"}]')), "x", "ok"),
        (framed(command("[" * 50_000 + "]" * 50_000)), "x", -32700),
        (framed(command("[" + "[]," * 2_000_000 + "[]]")), "x", "too_large"),
        (framed(command(f'[{{"body": "{big}"}}]')), "x", "too_large"),
        (framed(json.dumps({"method": "shutdown", "params": big, "id": "x", "jsonrpc": "2.0"})), "x", -32600),
        (framed(command(f'[{{"title": "a", "summary": "b", "body": "{big[: 7 << 20]}"}}]')), "x", "too_large"),
        (framed(command("[{}]", "keepline.memory_list")).replace(b"Content-Length", b"content-length"), "x", "ok"),
    ]


def test_each_bad_message_is_answered_under_a_memory_cap(start_server, project):
    server = start_server(project)
    for message, request_id, expected in bad_messages():
        server.write(message)
        assert outcome(server.reply_to(request_id)) == expected, message[:200]
        assert server.call("memory_stats")["ok"]
    if sys.platform == "linux":
        with open(f"/proc/{server.process.pid}/status") as status:  # noqa: PTH123
            (peak,) = (int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        assert peak < 150 * 1024


@pytest.mark.parametrize(
    "header", [b"Content-Length: 100000000000000", b"Content-Length: -1", b"Content-Type: x", b"{}"]
)
def test_broken_framing_ends_the_server_cleanly(start_server, project, capfd, header):
    server = start_server(project)
    server.write(header + b"\r\n\r\n")
    assert server.process.wait(30) == 1
    assert capfd.readouterr().err.startswith("keepline: stopping, because")
