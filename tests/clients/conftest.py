import json
import os
import sysconfig

import pytest

from keepline.cli.main import main


@pytest.fixture
def setup(capsys, monkeypatch):
    """Gives what `keepline setup` prints, on a machine with `keepline` on its PATH."""
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def run(*arguments):
        assert main(["setup", *arguments]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def configs(setup):
    return lambda client: [step["config"] for step in json.loads(setup(client, "--json"))["steps"] if step["config"]]
