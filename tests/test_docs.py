"""The manual against the code: what exists is documented, and what is documented exists."""

import argparse
import re
import shlex

from keepline import __version__
from keepline.cli.parser import build_parser, parse
from keepline.operations.catalogue import CATALOGUE
from keepline.settings import Settings
from support import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def links_in(file):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", file.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose)
    return [((file.parent / path if path else file).resolve(), anchor) for path, anchor in links]


def anchors_in(file):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", re.sub(r"(?s)```.*?```", "", file.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def operation_rows():
    rows = (re.split(r"\s*\|\s*", line)[1:4] for line in page("docs/protocol.md").splitlines() if line.count("|") == 4)
    return {name[1:-1]: rest for name, *rest in rows if re.fullmatch(r"`[a-z]+(_[a-z]+)+`", name)}


def test_the_protocol_page_lists_each_operation_with_exactly_its_arguments():
    documented = {name: set(re.findall(r"`(\w+\??)`", arguments)) for name, (arguments, _) in operation_rows().items()}
    assert documented == {
        name: {field.name + "?" * (not field.required) for field in operation.fields}
        for name, operation in CATALOGUE.items()
    }


def test_the_protocol_page_names_every_field_of_real_results(memory):
    note_id = memory.save("Mail relay")
    examples = {"id": note_id, "title": "Another", "summary": "A note", "query": "mail", "content": "A todo"}
    protocol, checked = page("docs/protocol.md"), 0
    for name, (_, described) in operation_rows().items():
        if name.startswith("model_") or name == "memory_erase" or described.startswith("As "):
            continue
        result = memory.call(
            name, **{f.name: examples[f.name] for f in CATALOGUE[name].fields if f.required and f.name in examples}
        )
        checked += result["ok"]
        assert [key for key in result.keys() - {"ok", "row", "text", "code"} if f"`{key}" not in described] == [], name
    assert checked > 20
    assert [key for key in memory.note(note_id) if f"`{key}`" not in protocol.partition("### A note")[2]] == []


def test_every_subcommand_and_setting_is_documented():
    (commands,) = (action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction))
    assert [name for name in commands.choices if not re.search(rf"`{name}[ `]", page("docs/cli.md"))] == []
    assert [name for name in Settings._fields if not re.search(rf"`\[?{name}\]?`", page("docs/settings.md"))] == []


def test_every_example_command_parses():
    blocks = (block for file in PAGES for block in re.findall(r"(?s)```(?:sh|console)\n(.*?)```", page(file)))
    examples = re.findall(r"(?m)^(?:\$ )?keepline (.+?)(?: > .*)?$", "".join(blocks))
    assert len(examples) > 50
    for example in examples:
        words = shlex.split(example, comments=True) or ["status"]
        assert parse(words).command.name == words[0]


def test_triggers_has_each_trigger_word_of_the_tool_descriptions(memory):
    descriptions = " ".join(tool["description"] for tool in memory.ok("list_tools")["tools"])
    words = re.findall(r"[一-鿿]+", descriptions)
    assert len(words) > 10
    assert [word for word in words if word not in page("TRIGGERS.md")] == []


def test_both_readmes_give_the_same_commands_for_this_version():
    def commands(name):
        blocks = re.findall(r"(?s)```(?:sh|lua)\n(.*?)```", page(name))
        return re.sub(r" +#.*", "", "".join(blocks))

    assert commands("README.zh.md") == commands("README.md")
    assert set(re.findall(r"keepline-([\d.]+)\.vsix", page("README.md") + page("docs/vscode.md"))) == {__version__}


def test_every_link_leads_to_a_file_and_every_page_is_linked():
    targets = set()
    for file in PAGES:
        targets |= {target for target, _ in links_in(file) if target != file.resolve()}
    assert [target for target in targets if not target.exists()] == []
    assert {file.resolve() for file in ROOT.glob("docs/*.md")} <= targets


def test_every_anchor_leads_to_a_heading():
    links = [(file.name, target, anchor) for file in PAGES for target, anchor in links_in(file) if anchor]
    assert len(links) > 20
    assert [(name, anchor) for name, target, anchor in links if anchor not in anchors_in(target)] == []
