// The browser page must give the binary's gate and finding codes for every file in some folders.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";

import { launch, open, runAssay, shownResults } from "./browser.js";

/** Yields a folder and each one below it, with the names of its files. */
function* foldersUnder(folder) {
  const entries = readdirSync(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile()).map((entry) => entry.name);
  if (names.length > 0) {
    yield { folder, names };
  }
  for (const entry of entries.filter((entry) => entry.isDirectory())) {
    yield* foldersUnder(join(folder, entry.name));
  }
}

function binaryResults(folder, names) {
  const { files } = JSON.parse(runAssay(folder, null, "verify", "--format", "json", "--", ...names));
  const outline = (file) => [file.gate, ...new Set(file.findings.map((finding) => finding.code))].join(" ");
  return Object.fromEntries(files.map((file) => [file.path, outline(file)]));
}

test("the page agrees with the binary, and speaks of no flag", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const { page, trouble } = await open(browser, process.env.ASSAY_TEST_PAGE);
  const gates = new Set();
  let compared = 0;
  for (const top of process.env.ASSAY_TEST_FOLDERS.split(delimiter)) {
    for (const { folder, names } of foldersUnder(top)) {
      await page.locator("#files").setInputFiles(names.map((name) => join(folder, name)));
      const shown = await shownResults(page);
      assert.deepEqual(shown, binaryResults(folder, names), folder);

      const advice = await page.locator(".finding > p").allTextContents();
      assert.doesNotMatch(advice.join("\n"), /--[a-z]|assay (verify|knobe|nomue|sign|ask)|NPC_|ASSAY_/);
      for (const outline of Object.values(shown)) {
        gates.add(outline.split(" ")[0]);
      }
      compared += names.length;
    }
  }
  assert.deepEqual([...gates].sort(), ["fail", "pass", "unchecked"]);
  assert.deepEqual(trouble, []);
  t.diagnostic(`${compared} files compared`);
});
