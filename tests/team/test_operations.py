"""The team scope in each operation, on the command line, and in an editor."""

import json
import time

from support import files_holding, git, keepline, output_and_modules

TITLE = "Schema changes go through migrations"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def test_sharing_is_a_move_that_shows_its_file_first(ann):
    note_id = ann.save("Deploy day", "Tuesdays", kind="procedure", when=["make deploy"], pinned=True)
    ann.save("Deploy day", "Thursdays")
    planned = ann.ok("memory_share", id="Deploy day", dryRun=True)
    assert (
        planned["content"]
        == f"---\nid: {note_id}\nkind: procedure\nwhen: [make deploy]\n---\n\n# Deploy day\n\n> Thursdays\n"
    )
    assert (planned["file"], ann.changes()) == (f".keepline/notes/deploy-day-{note_id}.md", "")
    assert ann.ok("memory_share", id=note_id)["content"] == ann.file(note_id).read_text() == planned["content"]
    assert (ann.titles(status="all"), ann.team()) == ([], ["Deploy day"])

    ann.ok("memory_share", id=note_id, scope="workspace")
    note = ann.note(note_id)
    assert (note["scope"], note["file"], note["pinned"], list(ann.folder.iterdir())) == ("workspace", None, True, [])
    assert ann.ok("memory_history", id=note_id)["versions"][0]["summary"] == "Tuesdays"


def test_personal_data_is_shared_only_if_the_user_insists(ann, bob):
    address = "kim.lee@fastmail.com"
    note_id = ann.ok("memory_write", title="On call", summary=f"Pages go to {address}", verbatim=True)["id"]
    assert ann.call("memory_share", id=note_id, dryRun=True)["code"] == "personal"
    assert ann.call("memory_update", id=note_id, scope="team")["code"] == "personal"
    assert (ann.changes(), ann.titles()) == ("", ["On call"])
    ann.ok("memory_share", id=note_id, insist=True)
    ann.ok("memory_update", id=note_id, tags=["ops"])
    ann.push()
    bob.pull()
    assert address in bob.note(note_id)["summary"]


def test_forgetting_keeps_a_copy_and_restoring_leaves_the_tree_as_it_was(ann, home):
    ann.write("mail.md", "---\nowner: platform  # ask first\n---\nMail relay\n==========\n\nXylograph port 2525.\n")
    ann.commit()
    note_id = ann.note("Mail relay")["id"]
    assert "mail.md is removed" in ann.ok("memory_forget", id=note_id)["row"]
    assert (ann.team(), ann.found("mail relay"), ann.titles(status="archived")) == ([], [], ["Mail relay"])
    ann.ok("memory_restore", id=note_id)
    assert (ann.changes(), ann.note(note_id)["scope"], ann.titles(status="all")) == ("", "team", [])

    ann.ok("memory_forget", id=note_id)
    ann.git("checkout", ".")
    assert ann.note(note_id)["status"] == "active"
    ann.ok("memory_erase", id=note_id)
    ann.close()
    assert (files_holding("xylograph", home), list(ann.folder.iterdir())) == ([], [])


def test_without_trust_an_archived_copy_returns_as_the_users_own(ann):
    ann.ok("memory_forget", id=(note_id := ann.share("Alpha")))
    ann.ok("memory_team", trust=False)
    ann.ok("memory_restore", id=note_id)
    assert (ann.titles(), ann.changes(), ann.ok("memory_team")["trusted"]) == (["Alpha"], "", False)


def test_a_save_that_names_no_scope_never_changes_a_file(ann):
    ann.write()
    ann.commit()
    shared = ann.note(TITLE)["id"]
    saved = ann.ok("memory_save", title=TITLE, summary="Other words", body="More", append=True)
    assert "a team note has this title too" in saved["row"] and shared in saved["text"]
    assert ann.call("memory_save", title="Other", summary="A summary", replaces=shared)["code"] == "invalid"
    ann.ok("memory_suggest", title="Drafted", summary="A summary", scope="team")
    assert ann.note(ann.save("Drafted"))["scope"] == "workspace"
    assert ann.changes() == ""


def test_keep_replaces_history_and_a_buffer_write_the_file(ann):
    suggested = ann.ok("memory_suggest", title="Deploy day", summary="Tuesdays", scope="team")
    assert "for the team" in suggested["row"] and "Tuesdays (team)" in keepline("pending", cwd=ann.root).stdout
    old = ann.ok("memory_keep", suggestionId=suggested["suggestionId"])
    new = ann.share("Release day", "Thursdays", replaces=old["id"])
    assert (ann.team(), (ann.root / old["file"]).exists()) == (["Release day"], False)
    opened = ann.ok("memory_get", id=new)["markdown"]
    ann.ok("memory_edit", id=new, markdown=opened.replace("Thursdays", "Fridays"), base=opened)
    assert "> Fridays" in ann.file(new).read_text()
    ann.ok("memory_restore", id=new, version=1)
    ann.ok("memory_restore", id=old["id"])
    assert "> Thursdays" in ann.file(new).read_text() and "> Tuesdays" in ann.file(old["id"]).read_text()


def test_tidy_changes_files_only_on_the_users_word_and_undoes_that(ann):
    for name in ("Package manager", "Installs"):
        ann.write(f"{name}.md", f"# {name}\n\n> pnpm 9 through corepack for all installs\n")
    ann.commit()
    (proposal,) = ann.ok("memory_tidy")["proposals"]
    assert ann.changes() == ""
    ann.ok("memory_tidy", apply=[proposal["proposalId"]])
    assert len(ann.team()) == len(list(ann.folder.iterdir())) == 1
    ann.ok("memory_tidy", undo=["last"])
    assert (len(ann.team()), ann.changes(), ann.titles(status="all")) == (2, "", [])


def test_lines_the_digest_and_exports_have_team_notes(ann):
    ann.write()
    assert "team" in ann.ok("memory_search", query="schema migrations")["text"].splitlines()[1]
    assert "team" in ann.ok("memory_recall", read=["db/schema/a.ts"])["context"].splitlines()[1]
    assert [note["title"] for note in ann.ok("get_memory_index")["recentActivity"]] == [TITLE]
    assert [note["title"] for note in json.loads(ann.ok("memory_export", scope="team")["content"])["notes"]] == [TITLE]


def test_erasing_all_of_one_scope_leaves_the_other(ann):
    ann.ok("memory_forget", id=ann.share("Archived"))
    ann.share("Shared")
    assert ann.ok("memory_erase", all=True, scope="team")["erased"] == 2
    ann.share("Again")
    ann.save("Own")
    assert ann.ok("memory_erase", all=True, scope="workspace")["erased"] == 1
    assert ann.team() == ["Again"]


def test_the_command_line_names_trust_then_shares(clone):
    ann = clone("ann", trusted=False)
    ann.write()

    def run(*words):
        done = keepline(*words, cwd=ann.root)
        assert done.returncode == 0, done.stderr
        return done

    assert "keepline team trust" in run("search", "schema migrations").stderr
    assert run("search", "weather in Paris").stderr == ""
    assert ".keepline/notes/schema.md" in run("team").stdout
    run("team", "trust")
    ann.save("Mail relay")
    assert "# Mail relay" in run("share", "Mail relay").stdout
    assert ann.team() == ["Mail relay", TITLE]
    run("unshare", "Mail relay")
    assert ann.team() == [TITLE]


def test_a_hook_holds_a_command_for_a_note_that_was_just_pulled(ann):
    ann.write()
    call = {"tool_name": "Bash", "tool_input": {"command": "npx drizzle-kit push"}}
    event = json.dumps(call | {"hook_event_name": "PreToolUse", "session_id": "chat", "cwd": str(ann.root)})
    done = keepline("hook", "event", cwd=ann.root, stdin=event, env={"KEEPLINE_HOOK_SECONDS": "60"})
    assert '"deny"' in done.stdout and "push leaves no migration" in done.stdout


def test_check_needs_no_trust_writes_nothing_and_catches_broken_code(ann, tmp_path):
    (ann.root / "cart.py").write_text("def total():\n    return 1\n")
    name = ann.note(ann.share("Totals", files=["cart.py#total"]))["file"]
    ann.push()
    ann.git("clone", tmp_path / "origin.git", runner := tmp_path / "runner")
    before = sorted(runner.rglob("*"))

    def check():
        done = keepline("check", cwd=runner, env={"KEEPLINE_HOME": str(tmp_path / "runner-home")})
        return done.returncode, done.stdout.splitlines()[:-1]

    assert check() == (0, [])
    assert (sorted(runner.rglob("*")), (tmp_path / "runner-home").exists()) == (before, False)
    (runner / "cart.py").write_text("def other():\n    return 2\n")
    (runner / ".keepline/notes/key.md").write_text(f"# Key\n\nIt is {TOKEN}\n")
    code, (credential, outdated) = check()
    assert (code, outdated) == (1, f"{name}:3: outdated: total is gone from cart.py")
    assert credential.startswith(".keepline/notes/key.md:3: ") and TOKEN not in credential


def test_an_editor_gets_lenses_and_diagnostics_from_the_disk(ann, start_server):
    (code := ann.root / "cart.py").write_text("def total():\n    return 1\n")
    anchored, broken = ann.file(ann.share("Totals", files=["cart.py#total"])), ann.write("bad.md", "No title.\n")
    server = start_server(ann.root)

    def wait_for(expected):
        deadline, shown = time.monotonic() + 60, None
        while shown != expected and time.monotonic() < deadline:
            server.request(
                "textDocument/hover", {"textDocument": {"uri": "untitled:1"}, "position": {"line": 0, "character": 0}}
            )
            published = {
                sent["params"]["uri"]: sent["params"]["diagnostics"]
                for sent in server.received
                if "Diagnostics" in sent["method"]
            }
            shown = {
                uri: [(each["range"]["start"]["line"], each["severity"]) for each in found]
                for uri, found in published.items()
            }
            time.sleep(0.02)
        assert shown == expected

    wait_for({broken.as_uri(): [(0, 1)]})
    assert (
        "Totals"
        in server.request("textDocument/codeLens", {"textDocument": {"uri": code.as_uri()}})[0]["command"]["title"]
    )
    code.write_text("pass\n")
    broken.write_text("# Title\n\nSome text.\n")
    server.send({"method": "textDocument/didSave", "params": {"textDocument": {"uri": broken.as_uri()}}})
    wait_for({broken.as_uri(): [], anchored.as_uri(): [(2, 2)]})


def test_every_way_of_sharing_says_that_git_ignores_the_file(ann):
    ann.git("--version")  # only git knows what it ignores, so this skips where there is none
    (ann.root / "AGENTS.md").write_text("## Testing\nVitest runs the unit tests.\n")

    def warned(title):
        own, other = ann.save(f"{title} one"), ann.save(f"{title} two")
        calls = [
            ("memory_share", {"id": own, "dryRun": True}),
            ("memory_share", {"id": own}),
            ("memory_update", {"id": other, "scope": "team"}),
            ("memory_save", {"title": title, "summary": "A summary", "scope": "team"}),
            ("memory_import", {"path": "AGENTS.md", "scope": "team"}),
            ("memory_team", {}),
        ]
        return {"git ignores" in ann.ok(name, **arguments)["row"] for name, arguments in calls}

    (ann.root / ".gitignore").write_text(".*\n")
    assert warned("Alpha") == {True} and ann.ok("memory_share", id="Alpha")["ignored"]
    (ann.root / ".gitignore").write_text(".*\n!.keepline\n")
    assert warned("Bravo") == {False}


def test_check_names_a_mentioned_path_only_if_it_went_after_the_note_was_written(ann):
    (ann.root / "src").mkdir()
    for name in ("src/cart.py", "src/old.py", "src/schema.json", "src/kept.py"):
        (ann.root / name).write_text(name)
    ann.commit()
    ann.git("rm", "src/old.py")
    text = "# Totals\n\nNode.js, dist/app.js, ../up.py, src/old.py, src/schema.json, src/kept.py.\nSee ./src/cart.py\n"
    file = ann.write("totals.md", text)
    ann.commit()

    def check():
        done = keepline("check", cwd=ann.root)
        return done.returncode, done.stdout.splitlines()[:-1]

    (ann.root / ".gitignore").write_text("schema.json\n")
    ann.git("rm", "src/cart.py", "src/schema.json")
    stale = (1, [".keepline/notes/totals.md:4: outdated: it names src/cart.py, which is gone"])
    assert check() == stale
    ann.commit()
    assert check() == stale
    file.write_text(text.replace("See", "They were in"))
    assert check() == (0, [])


def test_check_fetches_nothing_into_a_partial_clone_whatever_its_settings_allow(ann, clone, tmp_path):
    (ann.root / "src").mkdir()
    (ann.root / "src/cart.py").write_text("total = 0")
    ann.write("totals.md", "# Totals\n\nSee src/cart.py\n")
    ann.push()
    ann.git("rm", "src/cart.py")
    ann.push()
    git(tmp_path / "origin.git", "config", "uploadpack.allowFilter", "true")
    bob = clone("bob", "--no-local", "--filter=tree:0", "--config", "protocol.file.allow=always")
    fetched = set(bob.root.glob(".git/objects/pack/*.pack"))
    assert keepline("check", cwd=bob.root).returncode == 0
    assert set(bob.root.glob(".git/objects/pack/*.pack")) == fetched


def test_a_search_on_the_command_line_loads_no_parser_where_there_are_no_team_files(memory, project):
    memory.save("Mail relay", "Port 2525")
    output, modules = output_and_modules("search", "mail relay", cwd=project)
    assert "2525" in output[-1]
    assert not {"keepline.team.reading", "keepline.formats.markdown", "subprocess"} & modules
