/** A dev container's own file system is thrown away on rebuild. These say whether the store is on it. */

import { posix } from "node:path";

const CONTAINER_REMOTES = ["dev-container", "attached-container", "codespaces"];

export function inDevContainer(remoteName: string | undefined, env: NodeJS.ProcessEnv): boolean {
  return CONTAINER_REMOTES.includes(remoteName ?? "") || env.REMOTE_CONTAINERS === "true" || env.CODESPACES === "true";
}

/** Whether a folder is on a volume or a bind mount, by the text of `/proc/self/mountinfo`. */
export function survivesRebuild(folder: string, mountinfo: string): boolean {
  const holder = mountinfo
    .split("\n")
    .map((line) => {
      const [mount = "", source = ""] = line.split(" - ");
      const point = (mount.split(" ")[4] ?? "").replace(/\\(\d{3})/g, (_, octal: string) =>
        String.fromCharCode(parseInt(octal, 8)),
      );
      return { point, type: source.split(" ")[0] };
    })
    .filter(({ point }) => point.length > 1 && `${folder}/`.startsWith(`${point}/`))
    .sort((a, b) => a.point.length - b.point.length)
    .at(-1);
  return holder !== undefined && holder.type !== "tmpfs";
}

/**
 * Lines for devcontainer.json. A new volume belongs to root, as do the folders that Docker creates on the way to it,
 * so any other user has to take them over.
 */
export function mountSnippet(folder: string, { uid, home }: { uid: number; home: string }): string {
  const mount = { source: "keepline-${devcontainerId}", target: folder, type: "volume" };
  const lines = [`"mounts": [${JSON.stringify(mount)}],`];
  const chown = ["sudo", "chown", String(uid), ...parentsBelow(home, folder), folder];
  if (uid !== 0) lines.push(`"onCreateCommand": ${JSON.stringify(chown)},`);
  return lines.join("\n");
}

function parentsBelow(home: string, folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent.startsWith(`${home}/`) && parent !== folder ? [...parentsBelow(home, parent), parent] : [];
}
