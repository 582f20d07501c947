"""Which step meets which cue."""

import pytest

from support import repository


@pytest.mark.parametrize(
    ("cue", "meeting", "passing"),
    [
        ("npm install", "cd web && CI=1 npm --prefix . install lodash", "pnpm install && npm run install-hooks"),
        ("npm install", "sudo npm i -g pnpm", "npm test; make install"),
        ("npm i", "npm install", "npm run lint"),
        ("npm install", 'PM=npm; sh -c "$PM install"', "git commit -m 'never npm install'"),
        ("npm install", '& "C:\\nodejs\\npm.cmd" install', "grep -r 'npm install' docs; echo npm install"),
        ("drizzle-kit push", "npx drizzle-kit@latest push --force", "npx drizzle-kit generate && git push"),
        ("git push --force", "git push origin main -f", "git push --force-with-lease"),
        ("git push --force", "/usr/bin/git push -fu origin main", "git push -u origin main && rm -f log"),
        ("git clean -f", "git clean -fdx", "git clean -n"),
        ("rm -rf", "rm -fr build", "rm -r build"),
        ("rm -rf", "rm -R --force build", "rm -f build"),
        ("docker compose down -v", "docker-compose down --volumes", "docker-compose down"),
        ("npm install", "# it's quick\nnpm install", "git commit -qm 'no npm install'; gh pr new -b 'npm install'"),
        ("touch deployed", "touch deployed", "Set-Content a.md -Value 'touch deployed'"),
        (".env", "source .env", "env CI=1 make"),
        ("build/", "rm -r build/out", "npm run build"),
        ("My Docs/**", "rm 'My Docs/a.md'", "rm Mine/a.md"),
        ("*.{ts, tsx}", "touch a.tsx", "touch a.js"),
        ("*.[^c]", "touch a.h", "touch a.c"),
        ("git branch -D", "git branch -D old", "git branch -d old"),
        ("docker compose up", "docker compose -f dev.yml up -d", "docker compose down"),
        ("docker run postgres", "docker run -v $(pwd):/data postgres", "docker run redis; echo postgres"),
        ("db/seeds/**", "rm -r db/seeds", "ls db/seeds"),
        ("MeterReading", "rg -n 'meter_readings|hours' app", "rg 'Asset|Depot|Rental|MeterReading' app"),
        ("git add .", "git add . && git commit", "git add src/a.ts"),
        ("add index", "./migrate add index users", "git add index.ts"),
        ("release", "make release", "cargo build --release && cp a docs/release.md"),
        ("logging", "./configure logging", "docker logs api"),
        ("VCR=all", "VCR=all rspec", "VCR=once rspec"),
        (
            "DELETE FROM bookings",
            "psql <<SQL\ndelete from bookings where id = 1;\nSQL",
            "psql -c 'select 1 from bookings'",
        ),
        ("db/seeds/**", "cd db && psql -f seeds/users.sql", "psql -f seeds/users.sql"),
        ("Remove-Item -Recurse", "remove-item dist -recurse -Force", "Remove-Item a.txt"),
    ],
)
def test_in_a_command(memory, brought, cue, meeting, passing):
    memory.save("Note", when=[cue])
    assert (brought(command=meeting), brought(command=passing)) == (["Note"], [])


@pytest.mark.parametrize(
    ("cue", "meeting", "passing"),
    [
        ("add column", "I'm adding a nullable column to users", "the column that we add"),
        ("add column", "call add_column here", "add lodash. Column widths can wait"),
        ("feature flag", "put it behind Feature-Flags", "a feature that we want to ship with a flag"),
        ("TS6305", "error TS6305: output file", "error TS2305"),
        ("npm ERR! code ERESOLVE", "I get npm ERR! code ERESOLVE", "I get npm ERR! code ENOENT"),
        ("连接失败。请重试", "提示连接失败。请重试", "提示连接失败。请联系我们"),
        ("ECONNREFUSED 5432", "connect ECONNREFUSED 127.0.0.1:5432", "connect ECONNREFUSED 127.0.0.1:6379"),
        ("c++", "port it to C++", "go with plan C"),
        ("!important", "just add !important", "this is important"),
        ("/api/users", "call /api/users twice", "the API users complain"),
        ("app/(auth)/**", "fix (app/(auth)/page.tsx)", "fix app/(shop)/page.tsx"),
        ("部署", "好了，部署吧", "就这些全部，署名吧"),
        ("加字段", "给订单表加一个字段", "字段要加粗"),
        ("升级 React", "把 前端 升级React吧", "React 报错"),
        ("миграция", "сделай миграции", "сделай отчёт"),
        ("db/migrations/**", "look at `db/migrations/001.sql`.", "look at the db"),
        ("db/migrations/**", "清理一下db/migrations目录", "see https://example.com/db/migrations/a"),
        ("src/billing/invoice.py", "tidy invoice.py", "tidy voice.py"),
    ],
)
def test_in_a_message(memory, brought, cue, meeting, passing):
    memory.save("Note", when=[cue])
    # Too long to be taken for a search.
    long = " Then finish yesterday's chores: water plants, sweep floors, fold laundry, polish shoes, feed cats."
    assert (brought(message=meeting + long), brought(message=passing + long)) == (["Note"], [])


def test_both_ends_of_a_failure_are_matched_but_not_a_file_that_was_only_printed(memory, brought):
    memory.save("Stale builds", when=["has not been built from source"])
    error, noise = "\x1b[31mOutput file has not\x1b[0m been built from source file\n", "compiling a module\n" * 100_000
    assert (
        brought(command="tsc", output=noise + error) == brought(command="tsc", output=error + noise) == ["Stale builds"]
    )
    assert brought(command="cat errors.md", output=error) == []


def test_a_path_is_taken_from_the_callers_folder_or_in_full(open_memory, project):
    (repository(project) / "db").mkdir()
    open_memory(project).save("Schema", when=["db/schema/**", "!db/schema/README.md"])
    memory = open_memory(project / "db")
    file = project / "db" / "schema" / "a, b.ts"
    meeting = ["schema/a.ts", "schema\\a.ts", "../db/schema/a.ts", str(file), file.as_uri()]
    passing = ["db/schema/a.ts", "schema/README.md", "../../db/schema/a.ts", "/db/schema/a.ts", "file:", "\0"]
    assert [path for path in meeting + passing if memory.ok("memory_recall", read=path)["hits"]] == meeting
    assert memory.ok("memory_recall", command="head -5 schema/a.ts")["hits"][0]["cue"] == "db/schema/**"


def test_a_written_cue_brings_the_whole_line_of_a_note_that_is_out_of_the_way(memory, configure, travel):
    configure("max_notes = 1")
    rare = memory.save("Stale builds", "Cured by `pnpm build:packages`", when=["TS6305"])
    memory.save("Another")
    travel(days=200)
    assert memory.note(rare)["status"] == "overflow"
    context = memory.ok("memory_recall", command="tsc", output="TS6305")["context"]
    assert context.splitlines()[1] == f"- {rare} Stale builds | Cured by `pnpm build:packages` (200 days old)"


def test_an_archived_expired_or_changed_cue_is_silent(memory, brought, travel):
    forgotten, changed = (memory.save(title, when=["make clean"]) for title in ("Forgotten", "Changed"))
    memory.save("Expired", when=["make clean"], expires="2000-01-01")
    memory.ok("memory_forget", id=forgotten)
    memory.ok("memory_update", id=changed, when=["make all"])
    assert (brought(command="make clean"), brought(command="make all")) == ([], ["Changed"])


def test_a_note_with_no_cues_has_those_of_its_text_and_never_holds(memory, project):
    (project / "db").mkdir()
    (project / "relay.py").touch()
    memory.save("Schema changes", "Migrations only; `drizzle-kit push` leaves none")
    memory.save("Stale packages", 'The error "has not been built from source" wants a clean build')
    memory.save("Mail", "Port 2525", files=["relay.py"])
    memory.save("Storage", "Postgres 16", files=["db"])
    steps = {
        "Schema changes": {"command": "npx drizzle-kit push"},
        "Stale packages": {"command": "tsc", "output": "x has not been built from source file"},
        "Mail": {"edit": ["relay.py"]},
        "Storage": {"read": ["db/a.sql"]},
    }
    for title, step in steps.items():
        result = memory.ok("memory_recall", chat=title, **step)
        assert ([hit["title"] for hit in result["hits"]], result["hold"]) == ([title], False)
    assert [note["when"] for note in memory.ok("memory_list")["notes"]] == [[]] * 4


def test_one_everyday_word_in_common_brings_nothing(memory, brought):
    memory.save("Package manager", "pnpm, never npm")
    memory.save("Database migrations", "Add a migration for every schema change")
    memory.save("Mail relay", "Port 2525")
    assert brought(message="add lodash") == []
    assert brought(command="npm install lodash") == ["Package manager"]


def test_a_note_for_some_paths_says_which_and_stays_out_of_other_work(memory, brought):
    note_id = memory.save("Legacy indentation", "Tabs for indentation", when=["legacy/**"])
    assert brought(message="which indentation?") == brought(read=["web/indentation.ts"]) == []
    line = memory.ok("memory_recall", read=["legacy/a.c"])["context"].splitlines()[1]
    assert line == f"- {note_id} Legacy indentation | Tabs for indentation (for legacy/**)"


def test_a_name_that_looks_like_a_path_does_not_confine_its_note(memory):
    memory.save("Runtime", "Version 20, through Volta", when=["Node.js"])
    assert memory.ok("memory_recall", message="Volta version?")["context"].endswith("through Volta")


def test_a_note_that_only_mentions_a_look_at_git_does_not_come_with_it(memory, brought):
    memory.save("Everyday commands", "Use `git status` to see changes, and `git bisect run` to find a fault")
    assert brought(command="git status") == []
    assert brought(command="git bisect run make") == ["Everyday commands"]
    memory.save("Slow status", "It takes a minute here", when=["git status"])
    assert brought(command="git status") == ["Slow status"]


def test_what_a_client_wrote_is_not_a_message(memory, brought):
    memory.save("Task queue", "Task status and notification summary", when=["task", "deploy"])
    notice = (
        "<task-notification>\n<task-id>1</task-id><status>done</status><summary>deploy</summary></task-notification>"
    )
    assert brought(message=notice) == brought(message="thanks\n<system-reminder>deploy</system-reminder>") == []
    assert brought(message=f"  {notice}<ide_selection>deploy</ide_selection>") == []
    assert brought(message=f"{notice}\nnow deploy") == ["Task queue"]


def test_a_pattern_for_most_files_waits_for_a_second_sign_if_the_note_has_another_cue(memory, brought):
    memory.save("Docstrings", "One style of docstring", body="Google's.", when=["**/*.py", "docstring"])
    memory.save("Python version", "3.11 and up", when=["**/*.py"])
    assert len(brought(read=["a.py"])) == 2
    brought(chat="unrelated", message="rename the helper")
    assert brought(chat="unrelated", read=["a.py"]) == ["Python version"]
    brought(
        chat="related",
        message="bring the helper's comments into line with what Google asks, then run the linter over it",
    )
    assert "Docstrings" in brought(chat="related", read=["a.py"])


def test_late_in_a_chat_a_folders_note_waits_for_the_edit(memory, brought):
    for name in ("billing", "mailers", "reports", "payroll"):
        memory.save(f"Rule {len(memory.titles())}", when=[f"{name}/**", f"make {name}"])
    brought(chat="c", message="rename the helper")
    reads = [brought(chat="c", read=[f"{name}/a.rb"]) for name in ("billing", "mailers", "reports", "payroll")]
    assert reads == [["Rule 0"], ["Rule 1"], ["Rule 2"], []]
    assert memory.ok("memory_recall", chat="c", edit=["payroll/a.rb"])["hold"]


def test_nothing_is_too_large(memory, brought):
    memory.save("Note", when=["npm install", "db/**"])
    huge = "x " * 1_000_000
    assert brought(message=huge + "npm install", chat=huge, read=[huge] * 3) == ["Note"]
    assert brought(command="true; " * 100_000 + "npm install") == ["Note"]
    assert brought(edit=[f"web/{number}.ts" for number in range(5000)] + ["db/a.sql"]) == ["Note"]
