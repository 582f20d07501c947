/** Stored text stays text. Each of VS Code's surfaces reads a markup of its own, and these switch it off. */

const WORD_JOINER = "\u2060";

/** For toasts, prompts and labels, which turn `[a](command:b)` into a link and `$(c)` into an icon. */
export function plain(text: string): string {
  return text.replace(/(?<=[\]$])\(/g, `${WORD_JOINER}(`);
}

/** For Markdown. Escaping all punctuation also stops a bare address from becoming a link. */
export function literal(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => line.trim().replace(/[!-/:-@[-`{-~]/g, "\\$&"))
    .join("  \n");
}

/** A Markdown link that runs one of our commands. It works only where that command is trusted. */
export function commandLink(label: string, command: string, argument: unknown): string {
  const query = encodeURIComponent(JSON.stringify([argument]))
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
  return `[${literal(label)}](command:${command}?${query})`;
}

/** One line of at most `width` code points. */
export function clip(text: string, width: number): string {
  const characters = Array.from(text.replace(/\s+/g, " ").trim());
  return characters.length <= width ? characters.join("") : `${characters.slice(0, width - 1).join("")}…`;
}

/** The last segment of a document's URI, which is what its tab shows. */
export function fileName(title: string, extension = ""): string {
  return clip(title.replace(/[/\\]/g, " "), 60) + extension;
}

/** Splits an anchor (`path`, `path:12-30` or `path#symbol`) into its path and first line. */
export function parseAnchor(anchor: string): { path: string; line: number } {
  const [, path = anchor, line = "1"] = /^(.+?)(?::(\d+)(?:-\d+)?|#[^/]+)?$/.exec(anchor) ?? [];
  return { path, line: Number(line) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
