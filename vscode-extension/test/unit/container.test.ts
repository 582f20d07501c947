import assert from "node:assert/strict";
import { test } from "node:test";
import { inDevContainer, mountSnippet, survivesRebuild } from "../../src/server/container";

const MOUNTINFO = String.raw`
610 590 0:52 / / rw,relatime master:1 - overlay overlay rw,lowerdir=/a
620 610 8:1 /volumes/home/_data /home/kept rw,relatime - ext4 /dev/sda1 rw
621 620 0:60 / /home/kept/fast rw - tmpfs tmpfs rw
622 610 8:1 /notes /mnt/my\040notes rw - ext4 /dev/sda1 rw
`;

for (const [folder, survives] of [
  ["/home/vscode/.local/share/keepline", false],
  ["/home/kept", true],
  ["/home/kept/.local/share/keepline", true],
  ["/home/kept-not/keepline", false],
  ["/home/kept/fast/keepline", false],
  ["/mnt/my notes/keepline", true],
] as const) {
  test(`${folder} ${survives ? "survives" : "is lost in"} a rebuild`, () => {
    assert.equal(survivesRebuild(folder, MOUNTINFO), survives);
  });
}

test("SSH and WSL are not containers", () => {
  const remotes = ["dev-container", "codespaces", "ssh-remote", "wsl", undefined];
  assert.deepEqual(
    remotes.map((name) => inDevContainer(name, {})),
    [true, true, false, false, false],
  );
});

const snippet = (folder: string, uid: number) =>
  JSON.parse(`{${mountSnippet(folder, { uid, home: "/home/me" })} "name": "shop"}`) as { onCreateCommand?: string[] };

test("the mount is valid in devcontainer.json, and hands the volume and its new parents to the user", () => {
  const target = "/home/me/.local/share/keepline";
  assert.deepEqual(snippet(target, 1000), {
    mounts: [{ source: "keepline-${devcontainerId}", target, type: "volume" }],
    onCreateCommand: ["sudo", "chown", "1000", "/home/me/.local", "/home/me/.local/share", target],
    name: "shop",
  });
});

test("no folder outside the home changes hands but the volume, and none for root", () => {
  assert.deepEqual(snippet("/var/lib/notes", 1000).onCreateCommand, ["sudo", "chown", "1000", "/var/lib/notes"]);
  assert.equal(snippet("/home/me/notes", 0).onCreateCommand, undefined);
});
