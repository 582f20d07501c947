import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from support import ROOT, missing, repository

HERE = Path(__file__).parent
PLUGIN_SETUP = "vim.lsp.enable('keepline')"
APP = "def charge(card):\n    return gateway.charge(card, retries=3)\n"


class Neovim:
    """Headless Neovim in a small repository, with a home folder of its own."""

    def __init__(self, project, home):
        self.project, self.home = project, home
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": str(home), "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
        self.processes = []

    def start(self, scenario, *, init=PLUGIN_SETUP, plugins=(ROOT / "neovim",)):
        config = self.home / "init.lua"
        config.write_text(init, encoding="utf-8")
        command = ["nvim", "--clean", "--headless", "-n", "-u", config]
        for plugin in plugins:
            command += ["--cmd", f"lua vim.opt.runtimepath:append([[{plugin}]])"]
        command += ["--cmd", f"lua package.path = [[{HERE}/?.lua;]] .. package.path"]
        command += ["-c", f"lua require('harness').play([[{HERE}/scenarios/{scenario}.lua]])"]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.processes.append(subprocess.Popen(command, cwd=self.project, env=self.environment, text=True, **pipes))
        return self.processes[-1]

    def finish(self, process):
        output, errors = process.communicate(timeout=180)
        assert "the scenario finished" in output, output + errors

    def play(self, scenario, **setup):
        self.finish(self.start(scenario, **setup))


@pytest.fixture
def neovim(project, tmp_path):
    if not shutil.which("nvim"):
        missing("nvim is not on PATH")
    (repository(project) / "app.py").write_text(APP)
    (tmp_path / "user").mkdir()
    editor = Neovim(project, tmp_path / "user")
    yield editor
    for process in editor.processes:
        process.kill()
        process.wait()
