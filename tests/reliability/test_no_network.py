import os
import subprocess
import sys

from keepline.operations.catalogue import CATALOGUE
from support import MODEL_DIR

# Python raises these audit events for any connection or name look-up, whichever library makes it.
# A child program could connect unseen, so it counts too, unless it is git with every protocol barred.
WATCHER = """
import os, sys

def is_offline_git(executable, command, folder, environment):
    return "git" in str(command) and (environment or {}).get("GIT_ALLOW_PROTOCOL") == "none"

def watch(event, arguments):
    if event == "subprocess.Popen" and is_offline_git(*arguments):
        return
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname", "subprocess.Popen"):
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, file=log)

sys.addaudithook(watch)
"""


def test_no_default_operation_touches_the_network(start_server, project, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("NETWORK_LOG", str(log := tmp_path / "network.log"))
    if MODEL_DIR:
        monkeypatch.setenv("KEEPLINE_MODEL_DIR", MODEL_DIR)
    (project / "AGENTS.md").write_text("# Testing\n\n- Unit tests run with pytest\n")
    server = start_server(project)
    note_id = server.call("memory_save", title="Mail relay", summary="Port 2525")["id"]
    examples = {
        "id": note_id,
        "title": "Another",
        "summary": "A note",
        "query": "mail",
        "content": "A todo",
        "text": "A fact",
    }
    examples |= {"path": str(project / "AGENTS.md"), "message": "mail relay"}
    names = [name for name in CATALOGUE if name not in ("model_download", "model_remove", "memory_erase")]
    for name in ["memory_reindex", *names, "memory_erase"]:
        server.call(
            name, **{field.name: examples[field.name] for field in CATALOGUE[name].fields if field.name in examples}
        )
    server.process.stdin.close()
    server.process.wait(60)
    assert not log.exists()

    subprocess.run([sys.executable, "-c", "import socket; socket.getaddrinfo('127.0.0.1', 80)"], check=True)
    assert log.read_text() == "socket.getaddrinfo\n"
