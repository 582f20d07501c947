import shutil
import subprocess
import sys

from keepline import __version__
from support import keepline, missing


def test_a_notes_life(run):
    note_id = run("save", "Package manager", "pnpm 9", "--body", "Pinned", "--tag", "tooling", "--json")["id"]
    assert f"- {note_id} Package manager | pnpm 9" in run("search", "which package manager do we use?")
    assert "score" in run("search", "package", "manager", "--explain")
    assert run("read", note_id).endswith("Pinned\n")
    run("update", note_id, "--summary", "pnpm 10", "--pin", "--clear", "body")
    assert run("list").splitlines()[2].split()[-3:] == ["pnpm", "10", "pinned"]
    assert [line.split()[0] for line in run("history", note_id).splitlines()[2:]] == ["1", "2"]
    run("forget", note_id)
    assert run("list", "--json")["total"] == 0
    run("restore", note_id, "--version", "1")
    assert run("read", note_id, "--json")["note"]["body"] == "Pinned"
    assert "archived" in run("log")
    assert "--yes" in run("erase", note_id, code=2)
    assert run("erase", note_id, "--yes", "--json")["erased"] == 1


def test_exit_codes(run):
    assert run("read", "nothing", "--json", code=1)["code"] == "not_found"
    assert "usage" in run("save", "Only a title", code=2)
    assert "not a folder" in run("list", "--workspace", "no/such/folder", code=2)
    assert run("--version") == f"keepline {__version__}\n"


def test_keep_needs_no_id_when_one_suggestion_waits(run):
    assert run("keep", "--json", code=1)["code"] == "not_found"
    run("suggest", "Flaky test", "A frozen clock", "--body", "The whole draft")
    assert "The whole draft" in run("pending")
    assert run("keep").startswith('memory · saved "Flaky test"')


def test_the_digest_shows_todos_a_tag_tree_and_a_chart(run):
    run("save", "Hooks", "Rules of hooks", "--tag", "web/react")
    run("save", "Grid", "Twelve columns", "--tag", "web/css")
    todo_id = run("todo", "add", "Renew the certificate", "--period", "week", "--json")["id"]
    digest = run("digest")
    assert all(part in digest for part in ("Renew the certificate", "web 2\n├ ", "█"))
    run("todo", "done", todo_id)
    assert run("todo") == "memory · 0 todos\n"


def test_tables_line_up_with_chinese(run):
    run("save", "包管理器", "first", "--kind", "fact")
    run("save", "Packages", "second", "--kind", "fact")
    assert [line[16:] for line in run("list").splitlines()[2:]] == ["Packages  second", "包管理器  first"]


def test_doctor_says_which_workspace_and_why(run, project):
    run("save", "A", "B")
    report = run("doctor")
    assert all(part in report for part in ("all is well", str(project), "outside git", "workspace: healthy · notes: 1"))


def test_chinese_survives_an_ascii_locale(project):
    ascii_only = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    keepline("save", "上线", "先备份数据库", "--body", "-", cwd=project, stdin="正文", env=ascii_only)
    assert "上线 | 先备份数据库" in keepline("search", "正文", "备份", cwd=project, env=ascii_only).stdout


def test_text_in_another_encoding_is_refused_rather_than_mangled(run):
    gbk = "正文".encode("gbk").decode(errors="surrogateescape")
    assert "body is not UTF-8" in run("save", "A", "B", "--body", gbk, code=2)


def test_a_search_imports_nothing_heavy(project):
    keepline("save", "Mail relay", "Port 2525", cwd=project)
    traced = keepline("search", "mail relay", cwd=project, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in traced.stderr.splitlines()}
    assert ("1 hit" in traced.stdout, "sqlite3" in imported) == (True, True)
    assert not imported & {"pygls", "lsprotocol", "mcp", "numpy", "markdown_it", "phonenumbers", "asyncio", "rich"}


def test_completion_is_valid_bash_and_knows_the_commands(run):
    if not shutil.which("bash") or sys.platform == "win32":
        missing("bash is not installed")
    script = run("completion", "bash")
    assert all(word in script for word in ("digest", "import", "--dry-run"))
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)


def test_the_demo_plays_and_leaves_the_real_store_alone(project, home):
    rows = [line.strip() for line in keepline("demo", cwd=project).stdout.splitlines() if line.startswith("    ")]
    assert (rows[0], "held once" in rows[1]) == ('memory · saved "Package manager"', True)
    assert rows[4:6] == ['worth keeping: "Flaky checkout test"', 'memory · saved "Flaky checkout test"']
    assert rows[-2:] == ["memory · no match", 'memory · archived "Package manager"']
    assert not home.exists()
