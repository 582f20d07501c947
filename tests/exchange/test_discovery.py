"""What a look through the work tree lists, and what a folder's import reads."""

import re

from support import git, repository


def listed(memory, **arguments):
    return [found["path"] for found in memory.ok("memory_import", **arguments)["found"]]


def read(memory, path):
    return {note["file"] for note in memory.ok("memory_import", path=path, dryRun=True)["notes"]}


def test_a_folder_is_read_as_git_sees_it_but_for_known_sources(project, write, memory):
    repository(project)
    write(".gitignore", "\ufeffbuild/\r\n*.local.md\r\n.claude/\r\nbad\\\r\ndraft*.md\r\n")
    write("docs/.gitignore", "/old.md\n!draft-final.md\n")
    write(".git/info/exclude", "mine.md\n")
    write("clone/.git/HEAD", "ref: refs/heads/main\n")
    taken = {"CLAUDE.local.md", ".claude/rules/a.md", "docs/draft-final.md", "docs/api/old.md"}
    left = {"build/AGENTS.md", "a.local.md", ".claude/plans/b.md", "docs/old.md", "docs/draft.md", "mine.md"}
    for name in taken | left | {"clone/a.md"}:
        write(name, f"Text of {name}")
    assert read(memory, ".") == taken
    assert read(memory, "docs") == {"docs/draft-final.md", "docs/api/old.md"}
    assert read(memory, "build") == {"build/AGENTS.md"}
    assert read(memory, "mine.md") == {"mine.md"}


def test_the_listing_looks_through_a_monorepo(write, memory):
    sources = ["AGENTS.override.md", ".kiro/steering", "packages/api/AGENTS.md", "packages/web/.cursor/rules"]
    write(".gitignore", "dist\n")
    for name in [*sources, "dist/AGENTS.md", "node_modules/a/AGENTS.md"]:
        write(name if name.endswith(".md") else f"{name}/a.md", "Tabs.")
    assert listed(memory) == sources


def test_a_linked_work_tree_lists_the_main_ones_claude_memory(write, open_memory, project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    git(repository(project), "worktree", "add", tmp_path / "linked")
    folder = tmp_path / "claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.resolve())) / "memory"
    write(folder / "MEMORY.md", "Tabs.")
    assert listed(open_memory(tmp_path / "linked")) == [str(folder)]


def test_copilots_memory_is_found_beside_the_clients_own_storage(write, memory, tmp_path):
    own = [tmp_path / "workspaceStorage/1f/keepline", tmp_path / "globalStorage/keepline"]
    repo = write(own[0].parent / "GitHub.copilot-chat/memory-tool/memories/repo/build", "Node 22.").parent
    personal = write(own[1].parent / "github.copilot-chat/memory-tool/memories/editor", "Helix.").parent
    found = memory.ok("memory_import", look=[str(own[0]), own[1].as_uri()])["found"]
    assert [(each["path"], each["scope"]) for each in found] == [(str(repo), "workspace"), (str(personal), "global")]


def test_a_work_tree_cannot_pose_as_copilots_global_memory(write, memory):
    folder = write("globalStorage/github.copilot-chat/memory-tool/memories/editor", "Helix.").parent
    memory.ok("memory_import", path=str(folder))
    assert [note["scope"] for note in memory.ok("memory_list", scope="all")["notes"]] == ["workspace"]


def test_a_link_into_gits_own_files_is_not_a_source(write, memory, project):
    (project / "AGENTS.md").symlink_to(write(".git/config", "[remote]\nurl = somewhere private\n"))
    assert memory.ok("memory_import")["found"] == []
    assert [memory.call("memory_import", path=path).get("code") for path in ("AGENTS.md", ".")] == ["invalid"] * 2
