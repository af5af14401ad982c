// What the tests that use Chromium share.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const markup = `<img src=x onerror=alert(1)></text></svg></title><script>alert(1)</script>"'&amp;{0}[a](b)\u202e`;

export function launch() {
  return chromium.launch({ executablePath: process.env.ASSAY_TEST_CHROMIUM, args: ["--disable-quic", "--disable-sync"] });
}

/** Runs the binary in a folder. The exit code is checked unless it is null. */
export function runAssay(folder, exitCode, ...args) {
  const run = spawnSync(process.env.ASSAY_TEST_BINARY, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 30 });
  assert.ok(exitCode === null || run.status === exitCode, `exit ${run.status}: ${run.stderr}`);
  return run.stdout;
}

/** Opens a file. The list `trouble` gathers every other request, and every dialog, error and console message. */
export async function open(browser, path, options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const url = pathToFileURL(path).href;
  const trouble = [];
  context.on("request", (request) => {
    // A blob: address is the page's own memory.
    if (request.url() !== url && !request.url().startsWith("blob:")) {
      trouble.push(`request: ${request.url()}`);
    }
  });
  page.on("console", (message) => trouble.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => trouble.push(`error: ${error}`));
  page.on("dialog", (dialog) => trouble.push("dialog") && dialog.dismiss());
  await page.goto(url);
  return { page, trouble };
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  assert.deepEqual(violations.map((violation) => `${violation.id}: ${violation.nodes[0].html}`), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}

/** Waits for the browser page's report, and returns each file's gate and finding codes by its name. */
export async function shownResults(page) {
  await page.locator(".verdict").waitFor({ timeout: 90_000 });
  const entries = await page.locator("section.file").evaluateAll((sections) =>
    sections.map((section) => {
      const codes = Array.from(section.querySelectorAll("[data-code]"), (finding) => finding.dataset.code);
      return [section.querySelector("h2 bdi").textContent, [section.dataset.gate, ...new Set(codes)].join(" ")];
    }),
  );
  return Object.fromEntries(entries);
}
