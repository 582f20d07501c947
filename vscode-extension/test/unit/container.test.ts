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

test("the mount is valid in devcontainer.json, and hands the volume to the user", () => {
  assert.deepEqual(JSON.parse(`{${mountSnippet("/home/me/notes", 1000)} "name": "shop"}`), {
    mounts: [{ source: "keepline-${devcontainerId}", target: "/home/me/notes", type: "volume" }],
    onCreateCommand: ["sudo", "chown", "1000", "/home/me/notes"],
    name: "shop",
  });
});
