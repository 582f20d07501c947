import os
import shutil
from pathlib import Path

import pytest

from keepline.workspace.open_folders import local_spelling
from support import git, repository


@pytest.fixture
def titles_in(open_memory):
    return lambda folder: open_memory(folder).titles()


@pytest.fixture
def app(tmp_path, open_memory):
    folder = repository(tmp_path / "a" / "app")
    open_memory(folder).save("Ours")
    return folder


def test_a_repository_shares_with_its_subfolders_worktrees_and_links(app, tmp_path, titles_in):
    (app / "packages" / "ui").mkdir(parents=True)
    git(app, "worktree", "add", tmp_path / "feature")
    (tmp_path / "link").symlink_to(app)
    for folder in (app / "packages" / "ui", tmp_path / "feature", tmp_path / "link"):
        assert titles_in(folder) == ["Ours"]


def test_a_namesake_a_clone_and_a_copy_are_other_workspaces(app, tmp_path, titles_in):
    git(tmp_path, "clone", app, "clone")
    shutil.copytree(app, tmp_path / "copy")
    for folder in (repository(tmp_path / "b" / "app"), tmp_path / "clone", tmp_path / "copy"):
        assert titles_in(folder) == []
    assert titles_in(app) == ["Ours"]


def test_a_repository_keeps_its_notes_when_it_moves(app, tmp_path, titles_in):
    renamed = app.rename(tmp_path / "storefront")
    assert titles_in(repository(app)) == []
    assert titles_in(renamed) == ["Ours"]
    shutil.copytree(renamed, tmp_path / "other-disk")
    shutil.rmtree(renamed)
    assert titles_in(tmp_path / "other-disk") == ["Ours"]


def test_a_new_repository_in_the_same_place_starts_empty(app, titles_in):
    shutil.rmtree(app)
    assert titles_in(repository(app)) == []


def test_git_init_keeps_a_plain_folders_notes_even_for_a_running_server(memory, project, titles_in):
    memory.save("Before git")
    repository(project)
    assert titles_in(project) == memory.titles() == ["Before git"]


def test_nothing_is_written_into_the_work_tree(app):
    assert [path.name for path in app.iterdir()] == [".git"]


def test_a_folder_of_repositories_is_a_workspace_of_its_own(app, open_memory, titles_in):
    open_memory(app.parent).save("Umbrella")
    assert (titles_in(app.parent), titles_in(app)) == (["Umbrella"], ["Ours"])


def test_a_repository_at_home_does_not_count(tmp_path, monkeypatch, open_memory, titles_in):
    dotfiles = repository(tmp_path / "user")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(dotfiles))
    for name in ("one", "two"):
        (dotfiles / name).mkdir()
    open_memory(dotfiles / "one").save("Ours")
    assert titles_in(dotfiles / "two") == []


def test_identity_folder_gives_every_folder_its_own(app, configure, titles_in):
    configure('identity = "folder"')
    (app / "web").mkdir()
    assert titles_in(app / "web") == []


def test_a_repository_that_cannot_be_marked_is_known_by_its_path(project, open_memory, titles_in, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("keepline.workspace.identity._written_beside", refuse)
    open_memory(repository(project)).save("Ours")
    (project / "web").mkdir()
    assert titles_in(project / "web") == ["Ours"]
    assert not (project / ".git" / "keepline-id").exists()


def test_relink_follows_a_plain_folder_and_keeps_what_both_had(memory, project, tmp_path, open_memory):
    note_id = memory.save("Before", "First")
    memory.save("Before", "Second")
    memory.close()
    moved = open_memory(project.rename(tmp_path / "storefront"))
    moved.save("After")
    assert moved.ok("memory_relink", **{"from": str(project)})["moved"] == 1
    assert (sorted(moved.titles()), moved.found("before")) == (["After", "Before"], ["Before"])
    assert len(moved.ok("memory_history", id=note_id)["versions"]) == 2
    assert moved.call("memory_relink", **{"from": str(project)})["code"] == "not_found"


@pytest.mark.parametrize(
    "place", ["file:///c%3A/Work/Shop", "file:///C:/Work/Shop/", "c:/Work/x/../Shop", "file:/c:/Work/Shop"]
)
def test_windows_spellings_are_one_folder(place):
    assert local_spelling(place, windows=True) == r"C:\Work\Shop"


@pytest.mark.parametrize(
    ("place", "windows", "spelling"),
    [
        ("file://server/share/shop", True, r"\\server\share\shop"),
        ("file:///work/%E5%95%86%E5%9F%8E%20a%23", False, "/work/商城 a#"),
        ("untitled:Untitled-1", False, None),
        ("relative/path", False, None),
    ],
)
def test_other_spellings(place, windows, spelling):
    assert local_spelling(place, windows=windows) == spelling


def test_a_copy_stays_apart_when_the_original_is_renamed_first(app, titles_in):
    shutil.copytree(app, app.with_name("client"))
    renamed = app.rename(app.with_name("storefront"))
    assert (titles_in(app.with_name("client")), titles_in(renamed)) == ([], ["Ours"])


def test_git_init_in_a_parent_brings_the_notes_and_their_anchors(project, open_memory):
    (web := project / "web").mkdir()
    (web / "app.ts").write_text("")
    running = open_memory(web)
    note_id = running.save("Before git", files=["app.ts"])
    repository(project)
    running.save("After git")
    note = open_memory(project).note(note_id)
    assert (note["files"], note["outdated"]) == (["web/app.ts"], False)


def test_relink_takes_nothing_from_a_folder_that_is_still_there(app, memory, titles_in, open_memory):
    (owner := open_memory(app)).save("More")
    owner.close()
    assert memory.call("memory_relink", **{"from": str(app)})["code"] == "conflict"
    assert titles_in(app) == ["More", "Ours"]


def pointing_at(git_folder, folder):
    folder.mkdir()
    (folder / ".git").write_text(f"gitdir: {git_folder}\n")
    return folder


def test_a_git_folder_that_does_not_name_the_tree_back_gives_it_no_notes(app, tmp_path, titles_in, open_memory):
    git(app, "worktree", "add", tmp_path / "feature")
    forged = repository(tmp_path / "forged")
    (forged / ".git" / "commondir").write_text(str(app / ".git"))
    (forged / ".git" / "gitdir").write_text(str(forged / ".git"))
    (linked := tmp_path / "linked").mkdir()
    (linked / ".git").symlink_to(app / ".git")
    strangers = [
        pointing_at(app / ".git", tmp_path / "one"),
        pointing_at(app / ".git/worktrees/feature", tmp_path / "two"),
    ]
    for folder in (*strangers, forged, linked):
        open_memory(folder).save("Planted")
        assert titles_in(folder) == ["Planted"]
    assert titles_in(app) == titles_in(tmp_path / "feature") == ["Ours"]


def test_a_separate_git_folder_belongs_to_the_tree_that_uses_it(tmp_path, open_memory, titles_in):
    git(tmp_path, "init", "--separate-git-dir", tmp_path / "app.git", "app")
    (owner := open_memory(tmp_path / "app")).save("Ours")
    owner.close()
    stranger = pointing_at(tmp_path / "app.git", tmp_path / "stranger")
    assert titles_in(stranger) == []
    (tmp_path / "app.git" / "keepline-tree").unlink()  # as in a repository that 0.1 used
    assert (titles_in(stranger), titles_in(tmp_path / "app")) == ([], ["Ours"])
    assert titles_in((tmp_path / "app").rename(tmp_path / "renamed")) == ["Ours"]


def test_a_second_jj_workspace_shares_unless_git_tracks_its_pointer(app, tmp_path, open_memory, titles_in):
    def second(first, folder):
        (first / ".jj" / "repo").mkdir(parents=True, exist_ok=True)
        (folder / ".jj").mkdir(parents=True)
        (folder / ".jj" / "repo").write_text(os.path.relpath(first / ".jj" / "repo", folder / ".jj"))
        (folder / "web").mkdir()
        return folder

    assert titles_in(second(app, tmp_path / "second") / "web") == ["Ours"]
    (plain := tmp_path / "plain").mkdir()
    open_memory(plain).save("Without git")
    assert titles_in(second(plain, tmp_path / "third")) == ["Without git"]
    clone = second(app, repository(tmp_path / "clone"))
    git(clone, "add", "-f", ".jj/repo")
    assert titles_in(clone) == []


def offered(memory):
    return [(Path(each["path"]).name, each["notes"]) for each in memory.ok("memory_former")["former"]]


def test_a_renamed_folder_is_offered_its_notes_and_its_neighbour_is_not(memory, project, tmp_path, open_memory):
    memory.save("Before")
    memory.close()
    (tmp_path / "blog").mkdir()
    moved = open_memory(project.rename(tmp_path / "storefront"))
    assert (offered(moved), offered(open_memory(tmp_path / "blog"))) == ([("shop", 1)], [])
    assert f"keepline relink {project}" in moved.ok("memory_doctor")["row"]
    moved.ok("memory_relink", **{"from": str(project)})
    assert "all is well" in moved.ok("memory_doctor")["row"]


@pytest.mark.parametrize("name", ["work", "again"])
def test_a_fresh_clone_is_offered_the_old_ones_notes_until_it_declines(tmp_path, open_memory, name):
    git(tmp_path, "clone", repository(tmp_path / "origin"), "work")
    (first := open_memory(tmp_path / "work")).save("Before")
    first.close()
    (tmp_path / "work").rename(tmp_path / "aside")
    git(tmp_path, "clone", tmp_path / "origin", name)
    clone = open_memory(tmp_path / name)
    assert offered(clone) == []  # the old clone still has them
    (tmp_path / "aside" / ".git" / "keepline-id").unlink()
    assert offered(clone) == [("work", 1)]
    clone.ok("memory_former", dismiss=True)
    assert offered(clone) == []


def test_a_submodule_keeps_its_own_notes_and_finds_its_parents_too(app, tmp_path, open_memory, titles_in):
    git(app, "-c", "protocol.file.allow=always", "submodule", "add", repository(tmp_path / "lib"), "vendor/lib")
    (app / "build.sh").write_text("make\n")
    note_id = open_memory(app).save("Vendored code", "Patches go upstream", files=["build.sh:1"], when=["vendor/**"])
    inner = open_memory(app / "vendor" / "lib")
    inner.save("Patch format", "One commit each")
    hits = inner.ok("memory_search", query="patches")["hits"]
    assert {(hit["title"], hit["outdated"]) for hit in hits} == {("Vendored code", False), ("Patch format", False)}
    assert "Patches go upstream" in inner.ok("memory_read", id=note_id)["text"]
    assert [hit["id"] for hit in inner.ok("memory_recall", edit=["a.c"])["hits"]] == [note_id]
    assert (inner.titles(), sorted(titles_in(app))) == (["Patch format"], ["Ours", "Vendored code"])
    assert "2 in the parent repository" in inner.ok("memory_list")["row"]
    listed = inner.ok("memory_list", scope="all")["notes"]
    assert {note["title"]: note["outdated"] for note in listed} == dict.fromkeys(
        ["Patch format", "Ours", "Vendored code"], False
    )


def test_a_parents_note_on_a_submodules_file_has_its_lens_there(app, tmp_path, open_memory, start_server):
    git(app, "-c", "protocol.file.allow=always", "submodule", "add", repository(tmp_path / "lib"), "lib")
    (file := app / "lib" / "a.c").write_text("int a;\nint b;\n")
    open_memory(app).save("Patched line", files=["lib/a.c:2"])
    server = start_server(app / "lib")
    title, _, forget = server.request("textDocument/codeLens", {"textDocument": {"uri": file.as_uri()}})
    assert (title["command"]["title"], title["range"]["start"]["line"]) == ("Patched line", 1)
    assert [note["files"] for note in server.call("memory_anchored", file="a.c")["notes"]] == [["lib/a.c:2"]]
    assert server.execute(forget["command"])["ok"]


def test_a_store_that_recorded_only_its_path_is_offered_next_door_unless_a_likelier_one_is(tmp_path, open_memory, home):
    for name in ("old", "elsewhere/new"):
        (tmp_path / name).mkdir(parents=True)
        (memory := open_memory(tmp_path / name)).save("Before")
        memory.close()
        (tmp_path / name).rmdir()
    for traits in home.rglob("folder.json"):
        traits.unlink()
    for name, expected in (("other", "old"), ("new", "new")):
        (tmp_path / name).mkdir()
        assert offered(open_memory(tmp_path / name)) == [(expected, 1)]
