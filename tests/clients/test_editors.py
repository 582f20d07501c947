"""The printed configuration in real Helix and Emacs. Each runs where a variable names the program."""

import json
import os
import subprocess
import time

import pytest

from support import missing, repository

DRAFT = {"title": "Staging port", "summary": "Staging listens on 8443"}

EMACS_SESSION = """
(find-file "app.py")
;; Any language server will do as the buffer's own.
(eglot '(python-mode) (project-current) 'eglot-lsp-server '("keepline" "lsp") '("python"))
(while (not (eglot-current-server)) (accept-process-output nil 0.05))
(let ((own (eglot-current-server)))
  (keepline-save "包管理器" "pnpm 9 through corepack")
  (keepline-call "memory_suggest" :title "Staging port" :summary "Staging listens on 8443")
  (cl-letf (((symbol-function 'y-or-n-p) #'always)) (keepline-keep))
  (princ (plist-get (keepline-search "staging port") :text))
  (setq eglot--cached-server nil)
  (cl-assert (eq own (eglot-current-server)))
  (cl-assert (not (eq own (keepline--server)))))
"""


def program(variable):
    return os.environ.get(variable) or missing(f"no program in {variable}")


@pytest.fixture
def user(tmp_path, project, monkeypatch):
    (repository(project) / "app.py").write_text("print('shop')\n")
    (project / "notes.md").write_text("# Shop\n")
    folder = tmp_path / "user"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return folder


def test_helix_shows_a_suggestion_and_keeps_it_by_the_code_action(setup, user, project, memory):
    helix = program("KEEPLINE_TEST_HELIX")
    (user / ".config/helix").mkdir(parents=True)
    (user / ".config/helix/languages.toml").write_text(setup("helix"))

    def tmux(*arguments):
        return subprocess.check_output(["tmux", "-S", "tmux", *arguments], cwd=user, text=True)

    def wait_for(text, keys=()):
        deadline = time.monotonic() + 60
        while text not in (screen := tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            if keys:
                tmux("send-keys", *keys)
            time.sleep(0.3)

    tmux("new-session", "-d", "-x", "160", "-y", "30", "-c", project, helix, "notes.md")
    try:
        wait_for("# Shop")
        suggest = f":lsp-workspace-command keepline.memory_suggest {json.dumps(DRAFT)}"
        wait_for('worth keeping: "Staging port"', [suggest, "Enter"])  # again, until the server has started
        assert memory.titles() == []
        tmux("send-keys", "Space", "a")
        wait_for('Keep "Staging port"')
        tmux("send-keys", "Enter")
        deadline = time.monotonic() + 60
        while not memory.titles() and time.monotonic() < deadline:
            time.sleep(0.05)
    finally:
        tmux("kill-session")
    assert memory.titles() == ["Staging port"]


def test_emacs_saves_and_keeps_beside_the_buffers_own_server(setup, user, project, memory):
    emacs = program("KEEPLINE_TEST_EMACS")
    (user / "init.el").write_text(setup("emacs") + EMACS_SESSION, encoding="utf-8")
    command = [emacs, "--quick", "--batch", "--load", user / "init.el"]
    session = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8", timeout=120)
    assert session.returncode == 0, session.stderr
    assert "Staging listens on 8443" in session.stdout
    assert sorted(memory.titles()) == ["Staging port", "包管理器"]
