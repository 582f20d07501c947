import contextlib
import os
import sys
import time
from pathlib import Path

import pytest

from keepline.lsp.client import connect
from support import files_holding

NOTE = {"title": "Mail relay", "summary": "Port 2525"}


def shown_messages(server):
    return [sent["params"]["message"] for sent in server.received if sent.get("method") == "window/showMessage"]


def change_folders(server, added=(), removed=()):
    listed = {
        name: [{"uri": f.as_uri(), "name": f.name} for f in folders]
        for name, folders in {"added": added, "removed": removed}.items()
    }
    server.send({"method": "workspace/didChangeWorkspaceFolders", "params": {"event": listed}})


def test_folders_come_and_go_and_never_leak(start_server, project, tmp_path):
    (other := tmp_path / "blog").mkdir()
    server = start_server(project)
    note_id = server.call("memory_save", **NOTE)["id"]
    assert server.call("memory_read", id=note_id, workspace=other.as_uri())["code"] == "no_workspace"
    change_folders(server, added=[other])
    assert server.call("memory_read", id=note_id, workspace=(other / "a.md").as_uri())["code"] == "not_found"
    assert server.call("memory_read", id=note_id, workspace=str(project / "src" / "a.py"))["ok"]
    assert server.call("memory_read", id=note_id, workspace=str(project / ".." / "x"))["code"] == "no_workspace"
    change_folders(server, removed=[project])
    assert server.call("memory_read", id=note_id)["code"] == "not_found"


def test_the_working_directory_is_never_the_workspace(start_server, project, tmp_path, monkeypatch, open_memory):
    monkeypatch.chdir(tmp_path)
    assert start_server().call("memory_save", **NOTE)["code"] == "no_workspace"
    start_server(rootUri=project.as_uri()).call("memory_save", **NOTE)
    assert (open_memory(project).titles(), open_memory(tmp_path).titles()) == (["Mail relay"], [])


def test_a_client_overrides_only_its_own_settings(start_server, project, configure):
    configure("suggestions = false")
    server = start_server(project, locale="zh-cn", initializationOptions={"suggestions": True, "max_notes": 1})
    assert server.call("memory_save", **NOTE)["row"] == "记忆 · 已存「Mail relay」"
    assert server.call("memory_save", title="Second", summary="Two")["displaced"] == []
    assert server.call("memory_suggest", title="Third", summary="Three")["asked"]
    server.send(
        {"method": "workspace/didChangeConfiguration", "params": {"settings": {"keepline": {"enabled": False}}}}
    )
    assert server.call("memory_search", query="mail")["code"] == "disabled"
    server.send({"method": "workspace/didChangeConfiguration", "params": {"settings": {"keepline": []}}})
    assert server.call("memory_search", query="mail relay")["hits"]


def test_a_client_that_shows_suggestions_gets_no_message_until_a_keep_is_refused(start_server, project):
    server = start_server(project, capabilities={"experimental": {"keepline": {"suggestions": True}}})
    server.call("memory_suggest", **NOTE)
    assert shown_messages(server) == []
    refused = server.call("memory_keep", suggestionId="nothing")
    assert shown_messages(server) == [refused["row"]]


@pytest.mark.parametrize("has_plugin", [False, True])
def test_remember_this_says_how_it_went_unless_a_plugin_does(start_server, project, has_plugin):
    (project / "db.py").write_text('PORT = 5433\npassword = "Xy7@k2Lq9!z"\n')
    server = start_server(project, capabilities={"experimental": {"keepline": {"suggestions": has_plugin}}})
    saved, refused = (server.call("memory_remember", files=[f"db.py:{line}-{line}"]) for line in (1, 2))
    assert (saved["ok"], refused["code"]) == (True, "secret")
    assert shown_messages(server) == ([] if has_plugin else [saved["row"], refused["row"]])


def test_a_files_text_is_discarded(start_server, project, home):
    server = start_server(project)
    document = {"uri": (project / "a.py").as_uri(), "languageId": "python", "version": 1, "text": "xylograph"}
    server.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
    server.send({"method": "textDocument/didChange", "params": {"textDocument": {"text": "xylograph"}}})
    server.call("memory_save", **NOTE)
    assert server.call("memory_search", query="xylograph")["row"] == "memory · no match"
    assert (shown_messages(server), files_holding("xylograph", home)) == ([], [])


def test_a_search_in_an_empty_home_answers_and_writes_nothing(start_server, project, home):
    assert start_server(project).call("memory_search", query="anything")["row"] == "memory · no match"
    assert not home.exists()


def test_closing_stdin_ends_the_server_and_records_the_last_use(start_server, project, open_memory):
    server = start_server(project)
    note_id = server.call("memory_save", **NOTE)["id"]
    server.call("memory_read", id=note_id)
    assert server.request("shutdown") is None
    server.process.stdin.close()
    assert server.process.wait(30) == 0
    assert open_memory(project).note(note_id)["uses"] == 1


def test_exit_without_shutdown_is_an_error(start_server, project):
    server = start_server(project)
    server.send({"method": "exit"})
    assert server.process.wait(30) == 1


def test_the_language_is_in_the_result_of_initialize(home, project, configure):
    configure('language = "zh"')
    with connect([project], os.environ) as server:
        assert server.capabilities["experimental"] == {"keepline": {"language": "zh"}}


def test_a_global_always_is_offered_for_keep(start_server, project):
    server = start_server(project)
    server.call("memory_save", **NOTE, scope="global", when=["always"])
    (offer,) = (sent["params"] for sent in server.received if sent.get("method") == "keepline/suggestion")
    assert "always: it comes into every chat" in server.execute(offer["keep"])["row"]


def test_a_client_without_code_action_literals_gets_commands(start_server, project):
    server = start_server(project)
    server.call("memory_suggest", **NOTE)
    nowhere = {end: {"line": 0, "character": 0} for end in ("start", "end")}
    asked = {"textDocument": {"uri": (project / "a.py").as_uri()}, "range": nowhere, "context": {"diagnostics": []}}
    (keep,) = server.request("textDocument/codeAction", asked)
    assert (server.capabilities["codeActionProvider"], keep["command"]) == (True, "keepline.memory_keep")
    assert server.execute(keep)["outcome"] == "created"


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads and descriptors in /proc")
def test_closed_folders_release_their_threads_and_stores(start_server, project, tmp_path):
    server = start_server(project)
    server.call("memory_save", **NOTE)

    def held():
        return max(len(list(Path(f"/proc/{server.process.pid}/{what}").iterdir())) for what in ("task", "fd"))

    def open_stores():
        files = set()
        for descriptor in Path(f"/proc/{server.process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):  # closed since it was listed
                files.add(descriptor.readlink())
        return sum("workspaces" in file.parts for file in files)

    folders = [tmp_path / str(number) for number in range(25)]
    for folder in folders:
        folder.mkdir()
        change_folders(server, added=[folder])
        server.call("memory_save", workspace=str(folder), **NOTE)
        server.call("memory_search", workspace=str(folder), query="mail relay")
    assert held() > 25 and open_stores() > 25
    change_folders(server, removed=folders)
    deadline = time.monotonic() + 60
    while (held() > 12 or open_stores() != 1) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert held() <= 12 and open_stores() == 1
    change_folders(server, added=folders[:1])
    assert server.call("memory_list", workspace=str(folders[0]))["notes"][0]["uses"] == 1
