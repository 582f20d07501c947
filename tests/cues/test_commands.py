import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepline.cues.commands import effects_of
from keepline.cues.shell import split


@pytest.mark.parametrize(
    ("line", "programs"),
    [
        ("cd web && npm ci || echo failed; make | tee log &", ["cd", "npm", "echo", "make", "tee"]),
        ("CI=1 sudo -u app env A=b timeout 30 /usr/bin/npm ci", ["npm"]),
        ("echo 'a; npm ci' \"b && yarn\" # ; make", ["echo"]),
        ("npm \\\n  ci\nmake 2>&1 >log", ["npm", "make"]),
        ('echo $(npm bin) `make` "$(yarn bin)"', ["echo", "npm", "make", "yarn"]),
        ("bash -lc 'cd web && npm ci'", ["bash", "cd", "npm"]),
        ("ssh build 'sudo reboot now'", ["ssh", "reboot"]),
        ("PM=npm; $PM ci; ${PM} test", ["", "npm", "npm"]),
        ("if true; then (npm ci); fi", ["true", "npm", "fi"]),
        ("cat <<'EOF' > notes.md\nnpm ci; don't\nEOF\nmake", ["cat", "make"]),
        ('$env:CI = "1"; & "C:\\Program Files\\nodejs\\npm.cmd" ci `\n  --silent', ["", "npm"]),
        ('pwsh -NoProfile -Command "Remove-Item x; npm ci"', ["pwsh", "remove-item", "npm"]),
        ("cmd /c npm ci", ["cmd", "npm"]),
        ("@'\nnpm ci\n'@ | Set-Content a.txt", ["npm ci\n", "set-content"]),
        ("cat <<EOF | sudo bash -e\ncd web\nnpm ci\nEOF\nmake", ["cat", "bash", "cd", "npm", "make"]),
        ("cat <<EOF | bash import.sh\nnpm ci\nEOF", ["cat", "bash"]),
        ("bash <<EOF\nmake\nEOF", ["bash", "make"]),
        ("echo npm ci | ssh build; echo make || sh", ["echo", "ssh", "npm", "echo", "sh"]),
        ("npm ci 'never closed", ["npm"]),
        ("# don't skip this\nnpm ci # nor \"this\nmake a#b", ["npm", "make"]),
        ("cat <<\\END-DOC\nnpm ci\nEND-DOC\nmake", ["cat", "make"]),
        ("ls | ForEach-Object {npm ci}; cp {a,b} c", ["ls", "foreach-object", "npm", "cp"]),
    ],
)
def test_a_line_is_split_as_a_shell_would(line, programs):
    assert [command.program for command in split(line)] == programs


@pytest.mark.parametrize(
    ("line", "read", "edited", "named"),
    [
        ("cd web && sed -n '1,40p' src/a.ts | head -5", ["web/src/a.ts"], [], []),
        ("cd a && git -C web add src/b.ts > log.txt", [], ["a/log.txt"], ["a/web/src/b.ts", "a/web"]),
        ("git -C ../lib -C db show HEAD:a.sql", ["../lib/db/a.sql"], [], []),
        ("git commit -C HEAD a.py; make -C docs/api", [], [], ["HEAD", "a.py", "docs/api"]),
        ("grep -n a.b Makefile src/ db/a.sql", ["Makefile", "db/a.sql"], [], []),
        ("Get-Content .\\db\\a.sql -TotalCount 5", ["./db/a.sql"], [], []),
        ("sed -i 's/a/b/' a.py; echo x >> b.txt 2>/dev/null; make | tee c.log", [], ["a.py", "b.txt", "c.log"], []),
        ("psql --file=db/a.sql < seed.sql", ["seed.sql"], [], ["db/a.sql"]),
        ("ls db/a.sql; git log -- db/a.sql", [], [], []),
        ("head -n 5 bin/deploy db/*.sql; git show HEAD:a.py", ["bin/deploy", "db/*.sql", "a.py"], [], []),
        ("grep -A 3 a.b c.md; sed -i -e s/a/b/ -e s/c/d/ justfile", ["c.md"], ["justfile"], []),
        ("Set-Content a.md -Value 'see b.md'; curl https://example.com/c.md", [], ["a.md"], []),
        ("(cd a && touch x); (cd b; sh -c 'cd c; touch x'; touch y); touch z", [], ["a/x", "b/c/x", "b/y", "z"], []),
        ("cd a; pushd b; touch x; popd; touch y; cd c; cd -; touch z", [], ["a/b/x", "a/y", "a/z"], []),
        ('cd "$(git rev-parse --show-toplevel)" && cat a "$PWD/b"', ["./a", "././b"], [], []),
    ],
)
def test_a_command_reads_changes_or_names_files(line, read, edited, named):
    effects = effects_of(line)
    assert (effects.read, effects.edited, effects.named) == (read, edited, named)


@pytest.mark.parametrize(
    ("line", "acts"),
    [
        ("ls -la | grep npm; git -C web status; git branch -a; npm --version; Get-ChildItem", False),
        ("git stash list && find . -name x", False),
        ("command -v npm; git config --get user.name; git branch --contains a; git rev-list HEAD", False),
        ("find . -exec grep -l npm {} +; ls | Where-Object { $_.Name -like 'a' } | ft", False),
        ("docker compose ps; kubectl get pods", False),
        ("kubectl delete pod get", True),
        ("git stash", True),
        ("git config user.name Ann", True),
        ("git reflog expire --all", True),
        ("find . -exec sed -i s/a/b/ {} +", True),
        ("fd package.json -x npm ci", True),
        ("git branch -D old", True),
        ("find . -name x -delete", True),
        ("cat list | xargs rm", True),
    ],
)
def test_some_commands_only_look(line, acts):
    assert bool(effects_of(line).acts) == acts


@given(st.text("ab $'\"\\`(){};&|<>#=@\n-c", max_size=60))
def test_no_line_is_an_error(line):
    assert all(isinstance(word, str) for words in effects_of(line).acts for word in words)
