// Checks a running registry's second signature with an independent implementation of RFC 9421.
import assert from "node:assert/strict";
import { createHash, createPublicKey, randomBytes } from "node:crypto";
import test from "node:test";
import { createVerifier, httpbis } from "http-message-signatures";

const { NPC_VERIFY_API_URL: base, NPC_VERIFY_API_KEY: apiKey } = process.env;
const digest = (body) => `sha-256=:${createHash("sha256").update(body).digest("base64")}:`;

const { current } = (await (await fetch(`${base}/v1/keys`)).json()).api_signing;
const x = Buffer.from(current.public_key, "base64").toString("base64url");
const verify = createVerifier(createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } }), "ed25519");
const keyLookup = async ({ keyid }) => (keyid === current.key_id ? { id: keyid, algs: ["ed25519"], verify } : null);
const verifies = (response, request) => httpbis.verifyMessage({ keyLookup, maxAge: 60 }, response, request);

for (const [status, method, path, body] of [
  [200, "GET", "/v1/credentials/c-1"],
  [404, "GET", "/v1/products/urn:a@b+c"],
  [200, "POST", "/v1/claims/verify", '{"claim_text":"The kettle passed its drop test"}'],
  [403, "POST", "/v1/attestations", "{}"],
]) {
  test(`${method} ${path}`, async () => {
    const headers = {
      authorization: `Bearer ${apiKey}`,
      "assay-nonce": randomBytes(16).toString("base64url"),
      "content-digest": digest(body ?? ""),
    };
    const request = { method, url: base + path, headers };
    const reply = await fetch(request.url, { method, headers, body });
    const response = { status: reply.status, headers: Object.fromEntries(reply.headers) };
    assert.equal(response.status, status);
    assert.equal(response.headers["content-digest"], digest(Buffer.from(await reply.arrayBuffer())));
    assert.equal(await verifies(response, request), true);

    const withHeader = (message, name, value) => ({ ...message, headers: { ...message.headers, [name]: value } });
    for (const [otherResponse, otherRequest] of [
      [{ ...response, status: 201 }, request],
      [withHeader(response, "content-digest", digest("x")), request],
      [response, { ...request, method: "PUT" }],
      [response, { ...request, url: `${request.url}x` }],
      [response, withHeader(request, "content-digest", digest("x"))],
      [response, withHeader(request, "assay-nonce", "0123456789abcdef")],
    ]) {
      assert.equal(await verifies(otherResponse, otherRequest), false);
    }
  });
}
