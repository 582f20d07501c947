"""Time `keepline import` and `keepline export` on JSON of growing size, and a save made meanwhile.

python benchmarks/import_speed.py [COUNT ...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from keepline.lsp.client import connect

KEEPLINE = [sys.executable, "-m", "keepline"]


def record(number):
    return {
        "title": f"Service {number} deployment",
        "summary": f"Port {8000 + number % 999} behind gateway {number % 37}",
        "body": f"Service {number} is rolled out by the pipeline after its migrations, and warms cache {number % 101}.",
    }


def measure(count):
    with tempfile.TemporaryDirectory() as scratch:
        folder, environment = Path(scratch), os.environ | {"KEEPLINE_HOME": str(Path(scratch, "home"))}
        notes = [record(number) for number in range(count)]
        (folder / "notes.json").write_text(json.dumps({"format": "keepline", "version": 1, "notes": notes}))

        def start(*arguments):
            return subprocess.Popen([*KEEPLINE, *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL)

        def seconds(*arguments):
            began = time.perf_counter()
            if start(*arguments).wait():
                raise SystemExit(f"{arguments} failed")
            return time.perf_counter() - began

        first, again = seconds("import", "notes.json"), seconds("import", "notes.json")
        export = seconds("export", "--output", "all.json")
        seconds("erase", "--all", "--yes")
        waits = []
        with connect([folder], environment) as server, start("import", "notes.json") as importing:
            while importing.poll() is None:
                began = time.perf_counter()
                saved = server.call("memory_save", title=f"Meanwhile {len(waits)}", summary="A save during an import")
                waits.append(time.perf_counter() - began)
                if not saved["ok"]:
                    raise SystemExit(saved["row"])
                time.sleep(0.1)
        print(f"{count:>7} notes: import {first:.1f} s, again {again:.1f} s, export {export:.1f} s, ", end="")
        print(f"slowest of {len(waits)} saves meanwhile {max(waits):.2f} s")


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or ["1000", "10000"]):
        measure(count)
