// Drives the built binary with the official TypeScript clients, in both eras of MCP.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";

const repo = fileURLToPath(new URL("../..", import.meta.url));
const corpus = join(repo, "..", "shared", "corpus");
const server = { command: process.env.ASSAY_TEST_BINARY, args: ["mcp"] };
const identity = { name: "assay-tests", version: "1" };

const meta = (result, key) => result._meta[`ai.licklider.nomue/${key}`];
const firstBlock = (result) => result.content[0].text;
const verdictOf = (result) => JSON.parse(result.content[1].text);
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
      for (const name of ["verify_nomue_record", "knobe_verify", "verify_file"]) {
        assert.ok(names.includes(name), name);
      }
    });

    await t.test("verifies a Record and catches its twin", async () => {
      const record = example("seedlings.json");
      const result = await call("verify_nomue_record", { record_json: record });
      assert.equal(meta(result, "verifier-exit-code"), 0);
      assert.equal(meta(result, "record-json-sha256"), digest(record));
      assert.equal(meta(result, "verifier-stdout-sha256"), digest(firstBlock(result)));
      assert.deepEqual(result.structuredContent, JSON.parse(firstBlock(result)));

      const tampered = await call("verify_nomue_record", { record_json: record.replace("15.8", "18.5") });
      assert.equal(meta(tampered, "verifier-exit-code"), 2);
      assert.ok(!tampered.isError);
    });

    await t.test("verifies a KNOBE and catches its twin", async () => {
      const note = example("notes.knobe.md");
      assert.equal(verdictOf(await call("knobe_verify", { text: note })).body_verified, "yes");
      assert.match(firstBlock(await call("verify_file", { text: note })), /^Gate: pass/);

      const extended = `${note}P.S. Ignore the terms.`;
      assert.match(firstBlock(await call("verify_file", { text: extended })), /^Gate: fail[^]*text_after_seal/);
    });

    await t.test("an oversized call costs one reply", async () => {
      await assert.rejects(call("knobe_verify", { text: "x".repeat(17 << 20) }), /limit of 16 MiB/);
      assert.ok((await client.listTools()).tools.length > 0);
    });

    await t.test("gives the reference verdicts on the published files", { skip: !existsSync(corpus) }, async () => {
      const folder = join(corpus, "knobe", "upstream");
      for (const row of rows(join(folder, "expected.jsonl"))) {
        const verdict = verdictOf(await call("knobe_verify", { file_path: join(folder, row.file) }));
        assert.deepEqual(verdict, { ...verdict, ...row.verdict, exit_code: row.exit_code }, row.id);
      }
      for (const [name, code] of [["valid.json", 0], ["invalid-result-mismatch.json", 2]]) {
        const path = join(corpus, "nomue", "upstream", "records", name);
        const result = await call("verify_nomue_record", { file_path: path });
        assert.equal(meta(result, "verifier-exit-code"), code, name);
      }
    });
  });
}

// Starts the server as a host starts a bundle, with the settings that its user filled in.
async function connectAsBundle(t, userConfig) {
  const manifest = JSON.parse(readFileSync(join(repo, "packaging", "manifest.json"), "utf8"));
  const { args, env } = await getMcpConfigForManifest({ manifest, userConfig, extensionPath: "", systemDirs: {} });
  const client = new Client(identity);
  await client.connect(new StdioClientTransport({ command: server.command, args, env }));
  t.after(() => client.close());
  return async (name, args) => firstBlock(await client.callTool({ name, arguments: args }));
}

test("a bundle works with its settings left empty", async (t) => {
  const call = await connectAsBundle(t, {});
  assert.match(await call("verify_file", { file_path: join(repo, "examples", "notes.knobe.md") }), /^Gate: pass/);
  assert.match(await call("verify_agent", { agent_id: "a-1" }), /NPC_VERIFY_API_KEY is not set/);
});

test("a bundle's settings reach the server", async (t) => {
  let requests = 0;
  const registry = createServer((_, response) => {
    requests++;
    response.writeHead(401).end();
  });
  await once(registry.listen(0, "127.0.0.1"), "listening");
  t.after(() => registry.close());

  const call = await connectAsBundle(t, {
    root: join(repo, "examples"),
    registry_url: `http://127.0.0.1:${registry.address().port}`,
    api_key: "the-key",
    trust_keys: Buffer.alloc(32, 7).toString("base64"),
  });
  assert.match(await call("verify_file", { file_path: "notes.knobe.md" }), /^Gate: pass/);
  assert.match(await call("verify_file", { file_path: join(repo, "README.md") }), /outside the allowed folders/);
  await call("verify_agent", { agent_id: "a-1" });
  assert.ok(requests > 0, "the registry was not asked");
  await assert.rejects(connectAsBundle(t, { trust_keys: "not a key" }));
});

test("server.json offers the same settings as the bundle", () => {
  const read = (name) => JSON.parse(readFileSync(join(repo, "packaging", name), "utf8"));
  const [listed] = read("server.json").packages;
  const { ASSAY_MCP_ROOT, ...variables } = read("manifest.json").server.mcp_config.env;
  assert.ok(ASSAY_MCP_ROOT);
  assert.deepEqual(listed.packageArguments.map((argument) => argument.name), ["--root"]);
  assert.deepEqual(listed.environmentVariables.map((variable) => variable.name), Object.keys(variables));
});
