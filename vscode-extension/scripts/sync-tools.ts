import { writeFile } from "node:fs/promises";
import manifest from "../package.json";
import { manifestTools } from "./tools";

void manifestTools().then((languageModelTools) => {
  const updated = { ...manifest, contributes: { ...manifest.contributes, languageModelTools } };
  return writeFile("package.json", `${JSON.stringify(updated, null, 2)}\n`);
});
