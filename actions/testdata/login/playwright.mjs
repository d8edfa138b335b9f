// Prints the login that Playwright finds in one state file, then logs in afresh and saves another.
import { chromium } from "playwright-core";

const [endpoint, url, ours, theirs] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(endpoint);

async function visit(options, script) {
  const page = await (await browser.newContext(options)).newPage();
  await page.goto(url);
  return { context: page.context(), login: await page.evaluate(script) };
}

const read = await visit({ storageState: ours }, "login()");
const written = await visit({}, "logIn('bob')");
await written.context.storageState({ path: theirs, indexedDB: true });
console.log(JSON.stringify({ read: read.login, written: written.login }));
await browser.close();
