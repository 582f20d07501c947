"""Coverage-guided fuzzing of our own parsers. A refusal is a fine answer; any other exception is a fault.

python tests/reliability/fuzz.py TARGET [-max_total_time=600]
"""

import contextlib
import importlib
import io
import json
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["keepline"], enable_loader_override=False):
    import keepline
    from keepline.cues.commands import effects_of
    from keepline.exchange.ignoring import is_ignored, rules_in
    from keepline.exchange.sources import Reading, read_path
    from keepline.formats.markdown import changes_in
    from keepline.guard.screen import screen
    from keepline.hooks.answering import answer_event
    from keepline.hooks.dialects import DIALECTS
    from keepline.hooks.events import read_event
    from keepline.lsp.framing import BrokenFraming, messages
    from keepline.memory.runtime import Runtime
    from keepline.model import Note
    from keepline.operations.arguments import read_arguments
    from keepline.operations.catalogue import CATALOGUE
    from keepline.operations.running import run
    from keepline.wording import Refusal, storable
    from keepline.workspace.open_folders import OpenFolders, to_path

    for module in pkgutil.walk_packages(keepline.__path__, "keepline."):
        if module.name.startswith(
            ("keepline.guard", "keepline.memory", "keepline.cues", "keepline.recall", "keepline.team")
        ):
            importlib.import_module(module.name)

EXAMPLES = {
    "queries": ['pre-commit AND lint "open', "how do I use C++20 in src/app.py last week?", "过去 3 天 上线前要备份吗"],
    "importers": [
        "\x00---\nglobs: **/*\n---\n# A\n\n- Use x:\n  - y\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n```\n# z\n```\n@A.md\n<a>\nb\n</a>",
        '\x01{"format":"keepline","version":1,"notes":[{"id":"a","title":"A","summary":"B","tags":["c"],"created":"2026-01-01",'
        '"files":["a:1-2"],"history":[{"title":"A","summary":"C"}]}],"todos":[{"content":"x","period":"day"}]}',
        '\x02{"type":"entity","name":"A","entityType":"b","observations":["c"]}\n{"type":"relation","from":"A","to":"B"}',
        "\x03title,summary,tags\nA,B,c\n",
        "\x04<keepline><notes><note><title>A</title><summary>B</summary></note></notes></keepline>",
    ],
    "guard": [
        "password: $PASS, see https://u:p@example.com?token=x 密码是",
        "Name: A B, +44 20 7946 0958, a@b.co 姓名：某某",
    ],
    "arguments": [
        '{"title":"A","tags":"[\\"a\\"]","limit":"3","expires":"2027-01-01T00:00+08:00","date":"2027-01"}',
        "---\nkind: fact\n---\n# A\n> B\n\nC",
        "file:///c%3A/a",
    ],
    "cues": [
        "src/**/{a,b}*.[jt]s\nsrc/x/a1.ts",
        "git push --force\ngit push -f origin",
        "añadir la columna\npor favor añade columnas",
        "加字段\n加一个字段 <task-id>1</task-id>",
    ],
    "commands": [
        "cd a && X=1 sudo sh -c \"cat $(ls) 'b c'\" 2>&1 | tee d.txt # e",
        "cat <<E | sudo bash -s\ngit -C a -C b add c.d\nE\necho f | ssh g",
        "$env:A = 'b'; & \"C:\\x.exe\" `\n -Y; cat <<'E' > f.md\ng\nE\n",
    ],
    "hooks": [
        '\x00{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"cat db/a"}}',
        '\x02{"hook_event_name":"AfterTool","tool_name":"read_file","tool_input":{"file_path":"db/a"},"tool_response":{}}',
        '\x05{"hook_event_name":"sessionStart","source":"resume","agent_id":"a","workspace_roots":["/"]}',
        "\x01apply_patch <<E\n*** Add File: db/a\nE",
    ],
    "team": [
        '---\nid: a1\nkind: fact  # b\nwhen: [c d, "e/**"]\nfiles:\n  - f.py:1-2\nowner: {g: h}\n'
        "fingerprints: ['f.py:1-2 1:2:aaaaaa:bbbbbb:cccccc']\n---\n<!-- i -->\n# J\n\n> K\n\nL\n",
        "标题\r\n===\r\n<<<<<<< a\nb\n=======\nc\n>>>>>>> d\n",
        "# A\n\nDon't do B.\n",
    ],
    "messages": ["Content-Length: 2\r\nContent-Type: a\r\n\r\n{}content-length:1\n\n1"],
}
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)
os.environ |= {"KEEPLINE_HOME": str(folder / "home"), "KEEPLINE_MODEL_DIR": str(folder / "models")}
runtime = Runtime("fuzz")


def call(operation, **arguments):
    result = run(runtime, OpenFolders([folder]), operation, arguments)
    assert result.get("code") != "storage", (folder / "home" / "keepline.log").read_text()
    return result


def text_of(data):
    return data.decode(errors="surrogateescape")


def queries(data):
    call("memory_save", title="C++20 上线", summary="pre-commit in src/app.py", scope="scratch")
    assert call("memory_search", query=text_of(data)).get("chars", 0) <= 400


def importers(data):
    file = folder / ("notes" + (".md", ".json", ".jsonl", ".csv", ".xml")[sum(data[:1]) % 5])
    file.write_bytes(data[1:])
    with contextlib.suppress(Refusal):
        read_path(file, Reading(folder, redact=True), lambda done, total: None)
    call("memory_import", path=str(file), dryRun=True)


def guard(data):
    with contextlib.suppress(Refusal):
        once = screen("body", storable(text_of(data)), redact=True).text
        assert screen("body", once, redact=True).text == once
    call("memory_remember", text=text_of(data), scope="scratch")


def arguments(data):
    to_path(text_of(data))
    with contextlib.suppress(Refusal):
        changes_in(text_of(data), None, Note("id", "A", "B"))
    try:
        given = json.loads(data)
    except (ValueError, RecursionError):
        given = None
    for field in {field.name: field for operation in CATALOGUE.values() for field in operation.fields}.values():
        with contextlib.suppress(Refusal):
            read_arguments([field], given if isinstance(given, dict) else {field.name: text_of(data)}, strict=False)


def cues(data):
    cue, _, step = text_of(data).partition("\n")
    call("memory_write", title="Cued", summary="A note", when=[cue], scope="scratch")
    result = call("memory_recall", message=step, read=[step], command=step, output=step)
    assert len(result["context"].partition("\n")[2]) <= 400
    (file := folder / "ignored").write_bytes(data)
    is_ignored(folder / step, rules_in(file, folder), is_folder=True)


def commands(data):
    effects = effects_of(text_of(data))
    assert sum(len(word) for words in effects.acts for word in words) <= 200 * len(data)


def hooks(data):
    """The first byte picks the client. Text that is no JSON is tried in every field that a hook reads."""
    call("memory_write", title="Cued", summary="A note", when=["db/**", "schemer push"], scope="scratch")
    dialect, text = list(DIALECTS.values())[sum(data[:1]) % len(DIALECTS)], text_of(data[1:])
    try:
        events = [dict(json.loads(text))]
    except (ValueError, TypeError, RecursionError):
        fields = {"tool_input": {"command": text, "file_path": text, "workdir": text}, "error": text, "prompt": text}
        events = [{"hook_event_name": "PreToolUse", "tool_name": tool, **fields} for tool in ("Bash", "Edit")]
        events.append({"hook_event_name": "UserPromptSubmit", "workspace_roots": [text], "session_id": text, **fields})
    for event in events:
        answer = json.dumps(answer_event(runtime, dialect, read_event({"cwd": str(folder)} | event)))
        assert '": "allow"' not in answer
    assert not (folder / "home" / "keepline.log").exists()


def team(data):
    """A file is a note or a problem. A note can be edited, and then says the same but for that edit."""
    (file := folder / ".keepline" / "notes" / "note.md").parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    report = call("memory_team", trust=True)
    assert report["notes"] + len(report["problems"]) <= 1 and file.read_bytes() == data
    for before in call("memory_list", scope="team")["notes"]:
        if call("memory_update", id=before["id"], tags=["edited"])["ok"]:
            file.write_bytes(file.read_bytes() + b"\n")  # so that it is read again
            after = call("memory_get", id=before["id"])["note"]
            assert after["tags"] == ["edited"]
            assert all(after[name] == before[name] for name in ("title", "summary", "body", "when", "files"))
        else:
            assert file.read_bytes() == data


def framing(data):
    with contextlib.suppress(BrokenFraming):
        assert sum(map(len, messages(io.BytesIO(data)))) <= len(data)


if __name__ == "__main__":
    name = sys.argv.pop(1)
    (corpus := folder / "corpus").mkdir()
    for number, example in enumerate(EXAMPLES[name]):
        (corpus / str(number)).write_text(example, encoding="utf-8")
    target = framing if name == "messages" else globals()[name]
    atheris.Setup([*sys.argv, "-timeout=60", str(corpus)], target)
    atheris.Fuzz()
