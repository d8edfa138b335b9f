// Signs in and sends a form through the official TypeScript client.
// Usage: node client.mjs SITE (SERVER_URL | PROGRAM)
import assert from "node:assert/strict";
import process from "node:process";
import { URL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [site, server] = process.argv.slice(2);
const transport = server.startsWith("http:")
  ? new StreamableHTTPClientTransport(new URL(server), { requestInit: { headers: { Authorization: `Bearer ${process.env.TOKEN}` } } })
  : new StdioClientTransport({ command: server, args: ["mcp", "--headless", "--isolated", "--cdp-endpoint", process.env.ENDPOINT], env: process.env });
const client = new Client({ name: "test", version: "1" });
await client.connect(transport);

const { tools } = await client.listTools();
assert.equal(tools.find((tool) => tool.name === "browser_snapshot").annotations.readOnlyHint, true);
assert.equal(tools.find((tool) => tool.name === "browser_click").annotations.readOnlyHint, false);

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  return result.content[0].text;
}

function ref(snapshot, name) {
  const found = snapshot.match(new RegExp(`"${name}".*\\[ref=(e\\d+)\\]`));
  assert.ok(found, `there is no ${name} in ${snapshot}`);
  return found[1];
}

const login = await call("browser_navigate", { url: site });
await call("browser_type", { target: ref(login, "User"), text: "ada" });
await call("browser_type", { target: ref(login, "Password"), text: "hunter2" });
await call("browser_click", { element: "the button", target: ref(login, "Sign in") });

const form = await call("browser_snapshot", {});
await call("browser_fill_form", {
  fields: [
    { target: ref(form, "Street"), value: "1 Main St" },
    { target: ref(form, "Gift"), value: "true" },
  ],
});
await call("browser_select_option", { target: ref(form, "Size"), values: ["L"] });
await call("browser_click", { target: ref(form, "Order") });
assert.match(await call("browser_text", {}), /Thank you/);

const stale = await client.callTool({ name: "browser_click", arguments: { target: ref(form, "Order") } });
assert.equal(stale.isError, true);
assert.match(stale.content[0].text, /stale_ref[^]*hint: /);

const shot = await client.callTool({ name: "browser_take_screenshot", arguments: {} });
assert.match(shot.content.find((part) => part.type === "image").data, /^iVBOR/);
await client.close();
