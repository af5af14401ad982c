// Uses the browser page in a real Chromium, from file://, as a person would.
import assert from "node:assert/strict";
import { isAscii } from "node:buffer";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";

import { assertAccessible, launch, markup, open, runAssay, shownResults } from "./browser.js";

const pagePath = process.env.ASSAY_TEST_PAGE;
const folder = mkdtempSync(join(tmpdir(), "assay-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const assay = (exitCode, ...args) => runAssay(folder, exitCode, ...args);
const note = readFileSync("../../examples/notes.knobe.md", "utf8");

function write(name, content) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Runs a test on a newly opened page, which must make no request and log no complaint. */
function pageTest(name, body, options) {
  test(name, async () => {
    const { page, trouble } = await open(browser, pagePath, options);
    await body(page);
    assert.deepEqual(trouble, []);
    await page.context().close();
  });
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const onlyResult = async (page) => Object.values(await shownResults(page)).join(" | ");

async function downloaded(page, buttonName) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, buttonName)]);
  const path = join(folder, "downloads", download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Drops real paths on the page, as a file manager does. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

test("the page is one small file", () => assert.ok(statSync(pagePath).size <= 7_000_000));

pageTest("the page is ASCII, which is parsed faster, and still shows other characters", async (page) => {
  assert.ok(isAscii(readFileSync(pagePath)));
  assert.match(await page.locator("#signerKey-hint").textContent(), /“ssh-ed25519”/);
  const status = await page.evaluate(() => {
    document.querySelector("#samples button").click();
    return document.querySelector("#status").textContent;
  });
  assert.equal(status, "Checking…");
});

pageTest("the samples pass and fail as labelled, and the report reads in order", async (page) => {
  assert.match(await page.locator("header").innerText(), /version \d.*never leave this device/s);
  for (const [label, want] of [
    ["Edited note", "fail body_modified"],
    ["Research Record", "pass"],
    ["Record with a wrong p", "fail result_mismatch likely_one_sided"],
  ]) {
    await press(page, label);
    assert.equal(await onlyResult(page), want);
  }
  const text = () => page.locator("#report").innerText();
  assert.match(await text(), /^✗ Fail\s+A declared figure .*What to do:.*What was not checked.*mean\s15\.30, SD\s1\.15/s);
  assert.doesNotMatch(await text(), /3\.43\d{6}/);
  await page.getByText("Every figure, with all its digits").click();
  assert.match(await text(), /3\.4\d{10}/);

  await press(page, "Sealed note");
  assert.equal(await onlyResult(page), "pass");
  assert.match(await text(), /Example Garden Club.*CC BY 4\.0.*What may I do with this\?.*We sowed 15 pots/s);
});

pageTest("a folder can be dropped or picked, and text pasted", async (page) => {
  write("set/b.knobe.md", note);
  write("set/inner/a.knobe.md", note.replace("2.4", "4.2"));
  write("set/photo.jpg", "x");
  write("set/.git/c.knobe.md", "");
  const want = { "set/inner/a.knobe.md": "fail body_modified", "set/b.knobe.md": "pass" };
  await drop(page, join(folder, "set"));
  assert.deepEqual(await shownResults(page), want);
  assert.match(await page.locator(".verdict").innerText(), /1 of 2 files failed.*1 other file skipped/s);

  await page.getByText("Paste text instead").click();
  await page.getByLabel("The whole text of one file").fill(`\`\`\`\n${note}\`\`\``);
  await press(page, "Check this text");
  assert.equal(await onlyResult(page), "pass transport_damage");
  assert.equal(readFileSync(await downloaded(page, "Download the repaired copy"), "utf8"), note);

  await page.locator("#folder").setInputFiles(join(folder, "set"));
  assert.deepEqual(await shownResults(page), want);
});

test("a static host can serve the page, and a browser without file handles can take a dropped folder", async (t) => {
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(pagePath)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage();
  t.after(async () => {
    await page.close();
    server.close();
  });
  await page.addInitScript(() => delete DataTransferItem.prototype.getAsFileSystemHandle);
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  write("served/inner/a.knobe.md", note.replace("2.4", "4.2"));
  write("served/.git/b.knobe.md", "");
  await drop(page, join(folder, "served"));
  assert.deepEqual(await shownResults(page), { "served/inner/a.knobe.md": "fail body_modified" });
});

pageTest("any file is checked against a signature or a hash", async (page) => {
  const content = Buffer.alloc(9 << 20, "%PDF\0");
  const report = write("report.pdf", content);
  assert.equal(spawnSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(folder, "lab")]).status, 0);
  assay(0, "sign", "report.pdf", "--key", "lab");
  await page.locator("#files").setInputFiles([report, `${report}.sig`]);
  assert.equal(await onlyResult(page), "unchecked unrecognized_format signature_not_checked");

  await press(page, "Add the signer's public key");
  assert.equal(await page.evaluate(() => document.activeElement.id), "signerKey");
  await page.locator("#signerKey-file").setInputFiles(join(folder, "lab.pub"));
  await page.locator(".verdict.pass").waitFor();
  assert.match(await page.locator("#report").innerText(), /content was not examined.*from the file "lab\.pub"/s);
  await page.locator("#files").setInputFiles([write("forged/report.pdf", content.subarray(1)), `${report}.sig`]);
  assert.equal(await onlyResult(page), "fail signature_mismatch");

  await press(page, "Clear them");
  await page.locator("#files").setInputFiles(report);
  await shownResults(page);
  const hashField = page.getByLabel("Expected hash");
  await hashField.fill("abc");
  assert.equal(await page.locator(".verdict").count(), 0, "a verdict outlived the fields that it was for");
  await hashField.press("Enter");
  await page.getByText("not a whole SHA-256 hash").waitFor();
  await assertAccessible(page);
  await hashField.fill(createHash("sha256").update(content).digest("hex"));
  await hashField.press("Enter");
  assert.equal(await onlyResult(page), "pass");
});

pageTest("a saved answer needs its registry's key", async (page) => {
  await page.locator("#files").setInputFiles("../../internal/trust/testdata/v1/answer.json");
  assert.equal(await onlyResult(page), "unchecked answer_unchecked");
  assert.doesNotMatch(await page.locator("#report").innerText(), /floats/);
  await page.getByText("Add a signature, a key").click();
  await page.getByLabel("Registry's public key").fill("Vgk/ygZWWXfJnJfB4avHtGCXrzMP8wuCjRSKWW3NEzI=");
  await press(page, "Check with these");
  assert.equal(await onlyResult(page), "pass answer_may_have_changed");
  assert.match(await page.locator("#report").innerText(), /it floats/);
});

// Without the page's own policy, only escaping stands between the markup and the browser.
pageTest(
  "markup in every field stays text, also in the saved report",
  async (page) => {
    write("text.md", markup);
    const flags = ["title", "summary", "license", "author", "contribution", "privacy-level", "content-type"];
    const sealed = assay(0, "knobe", "create", "text.md", ...flags.flatMap((name) => [`--${name}`, markup]));
    write("table.csv", "x,y\n1.5,3\n2.5,4.5\n2,6\n");
    const record = assay(0, "nomue", "create", "table.csv", "--columns", "x,y", "--outcome-label", markup, "--unit-type", markup, "--independent");
    const given = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
    const key = readFileSync("../testdata/signed/allowed", "utf8").replace(/^\S+/, '"<img src=x onerror=alert(1)>"');
    await page.locator("#signerKey-file").setInputFiles(given("<img src=x onerror=alert(1)>.pub", key));
    await page.getByText("Now choose the file").waitFor();
    await page.locator("#files").setInputFiles([
      given("<img src=x onerror=alert(1)>.knobe.md", sealed + markup),
      given("record.json", record),
      given("note.md", note),
      given("note.md.sig", readFileSync("../testdata/signed/note.knobe.md.sig")),
    ]);
    await shownResults(page);

    const saved = await open(browser, await downloaded(page, "Save this report"), { bypassCSP: true });
    for (const report of [page.locator("#report"), saved.page.locator("body")]) {
      assert.equal(await report.locator("script, img, [onerror]").count(), 0);
      const text = await report.textContent();
      assert.ok(text.split("<img src=x onerror=alert(1)>").length > 12 && !text.includes("\u202e"));
    }
    assert.deepEqual(saved.trouble, []);
  },
  { bypassCSP: true },
);

test("a copy of the page that is cut short or damaged says so, and gives no verdict", async () => {
  const whole = readFileSync(pagePath, "utf8");
  const pieceStart = "<template data-module>";
  const lastPiece = whole.lastIndexOf(pieceStart);
  for (const damaged of [
    whole.slice(0, lastPiece),
    whole.slice(0, lastPiece / 2),
    whole.replace(pieceStart, `${pieceStart}?`),
  ]) {
    const { page } = await open(browser, write("damaged.html", damaged));
    await press(page, "Sealed note");
    await page.getByText("Get a complete copy of this page").waitFor();
    assert.equal(await page.locator(".verdict").count(), 0);
    await page.context().close();
  }
});

test("the page's policy stops a request and an added script", async () => {
  const { page } = await open(browser, pagePath);
  const violated = await page.evaluateHandle(async () => {
    const directives = [];
    document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    await fetch("data:,x").catch(() => {});
    return directives;
  });
  await page.waitForFunction((directives) => directives.length >= 2, violated);
  assert.deepEqual((await violated.jsonValue()).sort(), ["connect-src", "script-src-elem"]);
});

pageTest("past a limit there is a message, and a long check can be stopped", async (page) => {
  const huge = write("huge.knobe.md", "---\n");
  truncateSync(huge, 3 * 2 ** 30);
  await page.locator("#files").setInputFiles(huge);
  assert.equal(await onlyResult(page), "fail limit_exceeded");
  assert.match(await page.locator("#report").innerText(), /larger than the limit of 64 MiB/);

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    for (let i = 0; i <= 5000; i++) {
      clipboardData.items.add(new File([], `${i}.md`));
    }
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await page.getByText("more than 5,000 files").waitFor();

  const image = write("disk.img", "");
  truncateSync(image, 20 * 2 ** 30);
  await page.getByText("Add a signature, a key").click();
  await page.getByLabel("Expected hash").fill("0".repeat(64));
  await page.locator("#files").setInputFiles(image);
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await press(page, "Stop");
  await page.getByText("Stopped. Nothing was checked.").waitFor();
  await page.getByLabel("Expected hash").fill("");
  await press(page, "Sealed note");
  assert.equal(await onlyResult(page), "pass");
});

pageTest("a Record is compared with a pasted sentence or a manuscript", async (page) => {
  const record = write("study.json", readFileSync("../../examples/seedlings.json"));
  await page.locator("#files").setInputFiles(record);
  await page.getByText("Compare a Record with a paper").click();
  const sentence = page.getByLabel("The sentence with the result");
  for (const [p, want] of [[".005", "pass"], [".05", "fail printed_mismatch"]]) {
    await sentence.fill(`It <b>grew</b>, t(12.8) = 3.44, p = ${p}`);
    assert.equal(await page.locator("#result").isVisible(), false);
    await press(page, "Compare");
    assert.equal(await onlyResult(page), want);
    assert.equal(await page.locator("blockquote").innerText(), `It grew, t(12.8) = 3.44, p = ${p}`);
  }
  await assertAccessible(page);

  await sentence.fill("p = .005");
  await press(page, "Compare");
  await page.getByText("too little to go on").waitFor();
  assert.equal(await page.locator("#result").isVisible(), false);

  await page.locator("#printed-file").setInputFiles("../../internal/format/manuscript/testdata/libreoffice.docx");
  assert.equal(await onlyResult(page), "pass printed_opposite_sign");
  assert.match(await page.locator("#report").innerText(), /libreoffice\.docx.*paragraph \d.*backed by no Record/s);

  await press(page, "Clear the paper");
  await shownResults(page);
  assert.equal(await page.locator("blockquote").count(), 0);
  await drop(page, record, write("paper.md", readFileSync("../../docs/samples/paper.md")));
  await page.locator(".verdict.fail").waitFor();
  assert.equal(await onlyResult(page), "fail printed_mismatch");
  await assertAccessible(page);
});

pageTest("the keyboard alone is enough", async (page) => {
  const opened = page.waitForEvent("filechooser");
  await page.keyboard.press("Tab");
  assert.notEqual(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle), "none");
  await page.keyboard.press("Enter");
  const chooser = await opened;
  await chooser.setFiles(write("resaved.knobe.md", note.replaceAll("\n", "\r\n")));
  await shownResults(page);
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Download the repaired copy");
});

for (const [colorScheme, width] of [["light", 1100], ["dark", 320]]) {
  pageTest(
    `axe finds nothing: ${colorScheme}, ${width} pixels`,
    async (page) => {
      await page.getByText("Paste text instead").click();
      await page.getByText("Add a signature, a key").click();
      await assertAccessible(page);
      const files = ["../../examples/notes.knobe.md", "../../examples/summary.knobe.md", "../../docs/samples/trial.json"];
      for (const given of [files[0], files[2], [...files, "../../LICENSE"]]) {
        await page.locator("#files").setInputFiles(given);
        await shownResults(page);
        await assertAccessible(page);
      }
    },
    { colorScheme, viewport: { width, height: 800 } },
  );
}

pageTest("printing gives the report alone, with nothing folded away", async (page) => {
  await press(page, "Research Record");
  await shownResults(page);
  await page.emulateMedia({ media: "print" });
  const printed = await page.locator("body").innerText();
  assert.match(printed, /^✓ Pass.*3\.4\d{10}.*SHA-256 of the file/s);
  assert.doesNotMatch(printed, /Choose files|Save this report/);
});
