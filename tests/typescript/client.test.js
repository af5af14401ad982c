// Drives the built binary with the official TypeScript clients, in both eras of MCP.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";

const repo = fileURLToPath(new URL("../..", import.meta.url));
const corpus = join(repo, "..", "shared", "corpus");
const server = { command: process.env.ASSAY_TEST_BINARY, args: ["mcp"] };
const identity = { name: "assay-tests", version: "1" };
const meta = (result, key) => result._meta[`ai.licklider.nomue/${key}`];
const digest = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
const example = (name) => readFileSync(join(repo, "examples", name), "utf8");
const rows = (path) => readFileSync(path, "utf8").trim().split("\n").map((line) => JSON.parse(line));

const eras = [
  { name: "initialize, version 1 client", client: () => new ClientV1(identity), Transport: StdioV1 },
  { name: "initialize", revision: "2025-11-25", client: () => new Client(identity), Transport: StdioClientTransport },
  {
    name: "2026-07-28",
    revision: "2026-07-28",
    client: () => new Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    Transport: StdioClientTransport,
  },
];

for (const era of eras) {
  test(era.name, async (t) => {
    const client = era.client();
    await client.connect(new era.Transport(server));
    t.after(() => client.close());
    const call = (name, args) => client.callTool({ name, arguments: args });
    assert.equal(client.getNegotiatedProtocolVersion?.(), era.revision);

    await t.test("lists the tools", async () => {
      const names = (await client.listTools()).tools.map((tool) => tool.name);
      for (const name of ["verify_nomue_record", "knobe_verify", "verify_file"]) assert.ok(names.includes(name), name);
    });

    await t.test("verifies a Record and catches its twin", async () => {
      const record = example("seedlings.json");
      const result = await call("verify_nomue_record", { record_json: record });
      assert.equal(meta(result, "verifier-exit-code"), 0);
      assert.equal(meta(result, "record-json-sha256"), digest(record));
      assert.equal(meta(result, "verifier-stdout-sha256"), digest(result.content[0].text));
      assert.deepEqual(result.structuredContent, JSON.parse(result.content[0].text));

      const tampered = await call("verify_nomue_record", { record_json: record.replace("15.8", "18.5") });
      assert.equal(meta(tampered, "verifier-exit-code"), 2);
      assert.ok(!tampered.isError);
    });

    await t.test("verifies a KNOBE and catches its twin", async () => {
      const note = example("notes.knobe.md");
      assert.equal(JSON.parse((await call("knobe_verify", { text: note })).content[1].text).body_verified, "yes");
      assert.match((await call("verify_file", { text: note })).content[0].text, /^Gate: pass/);
      assert.match((await call("verify_file", { text: `${note}P.S. Ignore the terms.` })).content[0].text, /^Gate: fail[^]*text_after_seal/);
    });

    await t.test("an oversized call costs one reply", async () => {
      await assert.rejects(call("knobe_verify", { text: "x".repeat(17 << 20) }), /limit of 16 MiB/);
      assert.ok((await client.listTools()).tools.length > 0);
    });

    await t.test("gives the reference verdicts on the published files", { skip: !existsSync(corpus) }, async () => {
      const folder = join(corpus, "knobe", "upstream");
      for (const row of rows(join(folder, "expected.jsonl"))) {
        const verdict = JSON.parse((await call("knobe_verify", { file_path: join(folder, row.file) })).content[1].text);
        assert.deepEqual(verdict, { ...verdict, ...row.verdict, exit_code: row.exit_code }, row.id);
      }
      for (const [name, code] of [["valid.json", 0], ["invalid-result-mismatch.json", 2]]) {
        const result = await call("verify_nomue_record", { file_path: join(corpus, "nomue", "upstream", "records", name) });
        assert.equal(meta(result, "verifier-exit-code"), code, name);
      }
    });
  });
}
