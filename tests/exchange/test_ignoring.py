import pytest

from keepline.exchange.discovery import walk
from support import git, repository

FILES = [
    *("a.md", "A.txt", "#b.md", "!c.md", "d e.md", "[x].md", "x.md", "{a,b}.md", "build/f.md", "docs/a.md"),
    *("docs/build", "docs/old/g.md", "docs/old/deep/h.md", "web/build/i.md", "web/docs/a.md"),
]


def walked(folder):
    return sorted((here / name).relative_to(folder).as_posix() for here, _, names in walk(folder) for name in names)


@pytest.mark.parametrize(
    "rules",
    [
        *("*.md\n!a.md", "/a.md", "docs/a.md", "build/", "build", "docs/**", "docs/**\n!docs/a.md", "**/docs/*.md"),
        *("docs/**/h.md", "docs/\n!docs/a.md", "/*\n!/docs\n/docs/old", "*\n!*/\n!*.md", "#b.md\n\\!c.md", "\\#b.md"),
        *("d\\ e.md  ", "\\[x].md", "[!a].md", "[^a].md", "?.md", "{a,b}.md", "*/build", "docs/*/", "/\n!\n[", "**"),
    ],
)
def test_a_walk_leaves_out_what_git_ignores(rules, project):
    repository(project)
    for name in FILES:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).touch()
    (project / ".gitignore").write_text(rules)
    assert walked(project) == sorted(
        git(project, "ls-files", "-z", "-o", "--exclude-standard").decode().split("\0")[:-1]
    )


@pytest.mark.parametrize(
    ("rule", "folder"), [("*a" * 30 + "*b", "a" * 80), ("**/a/" * 20 + "b", "a/" * 40)], ids=["stars", "folders"]
)
def test_a_rule_that_would_stall_a_regular_expression_does_not_stall_a_walk(rule, folder, project):
    (project / folder).mkdir(parents=True)
    (project / ".gitignore").write_text(rule)
    assert walked(project) == [".gitignore"]
