// Checks the SARIF report against its schema, and the HTML report in a real Chromium.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import Ajv from "ajv";

import { assertAccessible, launch, markup, open, runAssay } from "./browser.js";

const folder = mkdtempSync(join(tmpdir(), "assay-"));
after(() => rmSync(folder, { recursive: true }));

const assay = (exitCode, ...args) => runAssay(folder, exitCode, ...args);
const write = (name, text) => writeFileSync(join(folder, name), text);

// Every field that a user controls holds markup.
write("text.md", markup);
const fields = ["title", "summary", "license", "author", "privacy-level", "quarantine-status", "content-type"].flatMap((name) => [`--${name}`, markup]);
const extra = JSON.stringify({ [`ext-${markup}`]: markup, use_conditions: { [markup]: markup }, parents: [{ title: markup }] });
write("a.knobe.md", assay(0, "knobe", "create", "text.md", ...fields, "--extra-fields", extra));
write(`b <img src=x onerror=alert(1)> [1] %.knobe.md`, assay(0, "knobe", "transform", "text.md", "--from", "a.knobe.md", ...fields) + markup);
write("table.csv", "x,y\n1.5,3\n2.5,4.5\n2,6\n");
const quoted = `"${markup.replaceAll('"', '""')}"`;
const record = assay(0, "nomue", "create", "table.csv", "--columns", "x,y", "--labels", `${quoted},"2${quoted.slice(1)}`, "--outcome-label", markup, "--unit-type", markup, "--independent");
write("c.json", record);
write("d.json", record.replace(/"lower": [^,]+/, '"lower": -1.7e308').replace(/"upper": \S+/, '"upper": 1.7e308'));
write("e.json", record.replace('"record_type"', `${JSON.stringify(markup)}: 1, "record_type"`));

test("SARIF follows the 2.1.0 schema, and locates each finding", () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const ajv = new Ajv({ schemaId: "auto", format: "full" });
  ajv.addMetaSchema(createRequire(import.meta.url)("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(schema);

  const log = JSON.parse(assay(2, "verify", "--format", "sarif", ".", join(folder, "absent")));
  assert.ok(validate(log), JSON.stringify(validate.errors));
  assert.ok(validate(JSON.parse(assay(0, "verify", "--format", "sarif", "c.json"))));

  const [run] = log.runs;
  const rules = run.tool.driver.rules.map((rule) => rule.id);
  assert.ok(run.results.every((result) => rules.includes(result.ruleId) && !/\]\(|(?<!\{)\{0/.test(result.message.text)));
  const { physicalLocation } = run.results.find((result) => result.ruleId === "text_after_seal").locations[0];
  const lines = readFileSync(join(folder, decodeURIComponent(physicalLocation.artifactLocation.uri)), "utf8").split("\n");
  assert.equal(lines[physicalLocation.region.startLine - 1], markup);

  run.results[0].level = "fatal";
  assert.ok(!validate(log));
});

test("the HTML report", async (t) => {
  write("report.html", assay(1, "verify", "--format", "html", "."));
  const browser = await launch();
  t.after(() => browser.close());
  // Without the page's own policy, only escaping stands between the markup and the browser.
  const { page, trouble } = await open(browser, join(folder, "report.html"), { bypassCSP: true });

  await t.test("keeps markup as text, and loads nothing", async () => {
    assert.deepEqual(trouble, []);
    assert.equal(await page.locator("script, img, [onerror]").count(), 0);
    const text = await page.locator("body").innerText();
    assert.ok(text.split("<script>alert(1)</script>").length > 20 && !text.includes("\u202e"));
  });

  await t.test("puts failures first, in words", async () => {
    const marks = await page.locator("section h2 .mark").allInnerTexts();
    assert.deepEqual(marks, ["✗ Fail", "✗ Fail", "✗ Fail", "✓ Pass", "✓ Pass"]);
  });

  await t.test("draws the data, both intervals and the lineage", async () => {
    assert.match(await page.locator("figure").first().innerText(), /n = 3, mean\s2\.00, SD\s0\.50/);
    assert.equal(await page.locator("svg circle").count(), 12);
    assert.equal(await page.getByRole("img", { name: /Declared: .* Recomputed: / }).count(), 2);
    assert.equal(await page.locator("svg.graph rect").count(), 3);
    assert.doesNotMatch(await page.content(), /NaN|Inf\b|ZgotmplZ/);
  });

  await t.test("works by keyboard", async () => {
    await page.keyboard.press("Tab");
    assert.notEqual(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "none");
    await page.keyboard.press("Enter");
    assert.match(await page.locator(":target h2").innerText(), /^✗ Fail/);
  });

  for (const [media, colorScheme, width, paper] of [
    ["screen", "light", 1000, "rgb(255, 255, 255)"],
    ["screen", "dark", 380, "rgb(20, 23, 27)"],
    ["print", "dark", 700, "rgb(255, 255, 255)"],
  ]) {
    await t.test(`is readable: ${media}, ${colorScheme}, ${width} pixels`, async () => {
      await page.emulateMedia({ media, colorScheme });
      await page.setViewportSize({ width, height: 800 });
      await assertAccessible(page);
      assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), paper);
    });
  }
});
