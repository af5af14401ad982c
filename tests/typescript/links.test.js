// Opens a registry's pages in Chromium, as on a phone. links_linux_test.go starts the registry behind nginx.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { assertAccessible, launch, markup, open, runAssay, shownResults } from "./browser.js";

const registry = JSON.parse(process.env.ASSAY_TEST_REGISTRY);
const folder = mkdtempSync(join(tmpdir(), "assay-links-"));
const phone = { width: 360, height: 740 };
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs a test on a phone's screen. It fails on any dialog, breach of the page's policy or request to another place. */
function phoneTest(name, options, use) {
  test(name, async () => {
    const context = await browser.newContext({ viewport: phone, ignoreHTTPSErrors: true, ...options });
    const page = await context.newPage();
    const trouble = [];
    context.on("request", (request) => {
      if (!request.url().startsWith(registry.url) || request.headers().referer) {
        trouble.push(`request: ${request.url()}`);
      }
    });
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && trouble.push(message.text()));
    page.on("dialog", (dialog) => trouble.push("dialog") && dialog.dismiss());
    await use(page);
    assert.deepEqual(trouble, []);
    await context.close();
  });
}

const headline = (page) => page.getByRole("heading", { level: 1 }).innerText();

async function typeName(page, name) {
  await page.getByLabel("Check the holder's name").fill(name);
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
}

async function post(page, route, data) {
  const headers = { Authorization: `Bearer ${registry.registrarKey}` };
  const response = await page.request.post(registry.url + route, { headers, data });
  assert.equal(response.status(), 201, await response.text());
}

/** Issues a record over HTTP, and returns its link. */
async function issue(page, id, record) {
  await post(page, "/v1/records", record);
  const table = runAssay(folder, 0, "registry", "links", "--data", registry.data, record.kind, id, "--base-url", registry.url);
  return table.match(/https:\S+/)[0];
}

/** Checks that the page prints on one sheet of either size, with a QR code of its own address. */
async function assertPrints(page) {
  for (const format of ["A4", "Letter"]) {
    const pdf = join(folder, "page.pdf");
    await page.pdf({ path: pdf, format });
    assert.match(execFileSync("pdfinfo", [pdf], { encoding: "utf8" }), /^Pages: +1$/m);
    execFileSync("pdftoppm", ["-r", "150", "-png", "-singlefile", pdf, join(folder, "page")]);
    const read = execFileSync("zbarimg", ["--nodbus", "-q", "--raw", join(folder, "page.png")], { encoding: "utf8" });
    assert.equal(read.trim(), page.url());
  }
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: 688, height: 950 }); // the printed part of A4
  assert.ok(await page.locator(".record").evaluate((part) => part.scrollHeight <= part.clientHeight), "a row is cut off");
  await page.emulateMedia({ media: null });
  await page.setViewportSize(phone);
}

phoneTest("every state of the page is accessible, in the dark too", {}, async (page) => {
  const visits = [
    () => page.goto(registry.link),
    () => typeName(page, "Wrong Guess"),
    () => typeName(page, "Zoë O'Example"),
    () => page.getByRole("link", { name: "public key" }).click(),
    () => page.goto(`${registry.link}X`),
  ];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    for (const visit of visits) {
      await visit();
      await page.waitForLoadState();
      await assertAccessible(page);
    }
  }
  assert.equal(await headline(page), "Link not found");
});

phoneTest("the download passes in assay and in the browser page, unless it is changed", {}, async (page) => {
  await page.goto(registry.link);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the signed answer").click()]);
  const saved = join(folder, download.suggestedFilename());
  await download.saveAs(saved);
  const changed = join(folder, "changed.json");
  writeFileSync(changed, readFileSync(saved, "utf8").replace("level 2", "level 9"));
  await page.goto(registry.url);
  assert.equal(await headline(page), "Example College");
  const key = await page.locator("dd code").first().innerText();
  assert.equal(key, registry.publicKey);

  runAssay(folder, 0, "verify", saved, "--trust-key", key);
  runAssay(folder, 1, "verify", changed, "--trust-key", key);
  const { page: checker } = await open(browser, process.env.ASSAY_TEST_PAGE);
  await checker.getByText("Add a signature, a key").click();
  await checker.getByLabel("Registry's public key").fill(key);
  await checker.locator("#files").setInputFiles([saved, changed]);
  assert.deepEqual(await shownResults(checker), {
    "credential-2026+WLD+0104.answer.json": "pass answer_may_have_changed",
    "changed.json": "fail answer_invalid",
  });
});

// Without the page's own policy, only escaping stands between the markup and the browser.
phoneTest("markup in every field stays text, and the longest record prints on one page", { bypassCSP: true }, async (page) => {
  const long = (length) => `${markup} `.repeat(length / 100).slice(0, length).trim();
  const [name, prose] = [long(500), long(4000)];
  const records = {
    "&lt": {
      kind: "credential", id: "&lt", status: "valid", title: name, issuer: name, holder_name: name, holder_public: true,
      issued_at: "2020-01-05", assessed_skills: Array(20).fill(name), verification_url: "javascript:alert(1)",
    },
    "'p'": {
      kind: "product", tag_id: "'p'", status: "authentic", name, creator: name, description: prose,
      provenance: Array(20).fill({ event: markup, at: markup, detail: markup, [markup]: [markup] }),
    },
    "&amp": { kind: "agent", agent_id: "&amp", verdict: "verified", valid_from: "2020-01-05", notes: prose, scope: { [markup]: { [markup]: 1 } } },
  };
  for (const [id, record] of Object.entries(records)) {
    await page.goto(await issue(page, id, record));
    const text = await page.locator(".record").innerText();
    assert.ok(text.includes(markup) && text.includes(id), text);
    assert.equal(await page.locator("img, script, .record a").count(), 0);
    await assertAccessible(page);
    await assertPrints(page);
  }
});

phoneTest("a hidden form on another site cannot make the page say that the name matches", {}, async (page) => {
  const form = `<form method="post" action="${registry.link}">
    <input type="hidden" name="holder_name" value="Zoë O'Example"><button>Check my diploma</button></form>`;
  await page.goto(`data:text/html;charset=utf-8,${encodeURIComponent(form)}`);
  await Promise.all([page.waitForEvent("load"), page.getByRole("button").click()]);
  assert.equal(await headline(page), "The name could not be checked");
  await typeName(page, "Zoë O'Example");
  assert.equal(await headline(page), "Valid now, and the name matches");
});

// links_linux_test.go looks for the token in the logs afterwards.
phoneTest("a link with a mistyped prefix is not found", {}, async (page) => {
  const response = await page.request.get(registry.link.replace("/verify/", "/Verify/"));
  assert.equal(response.status(), 404);
});

phoneTest("without JavaScript, an employer matches the name and later sees the revocation", { javaScriptEnabled: false }, async (page) => {
  await page.goto(registry.link);
  assert.equal(await headline(page), "Valid now");
  assert.match(await page.locator("main").innerText(), /Welding, level 2.*30 June 2025.*2026\/WLD\/0104.*Example College/s);
  await typeName(page, "Zoe Example");
  assert.equal(await headline(page), "The name does not match");
  await typeName(page, " ZOE\u0308  o\u2019example");
  assert.equal(await headline(page), "Valid now, and the name matches");
  assert.equal(page.url(), registry.link);
  assert.doesNotMatch(await page.content(), /Zo[eë]/i);
  await assertPrints(page);

  await post(page, "/v1/revocations", { kind: "credential", id: "2026/WLD/0104" });
  await page.goto(registry.link);
  assert.equal(await headline(page), "Revoked");
});
