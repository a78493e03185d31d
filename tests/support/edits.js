// Answers each line of JSON from edits.py with the link that its edit leaves.

import { createInterface } from "node:readline";
import { stdin } from "node:process";
import { edited, link } from "../../pages/parts/browser/page/link.js";

for await (const line of createInterface({ input: stdin })) {
  const [values, typed, edit] = JSON.parse(line);
  link.values = new Map(values);
  link.typed = new Set(typed);
  console.log(JSON.stringify([...edited(edit)]));
}
