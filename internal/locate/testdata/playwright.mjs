// Reads {chrome, pages: [{url, locators}]} and prints, for each page, what Playwright finds for each
// locator: a list of paths, as pathInTree in tree.js gives them.
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const { chrome, pages } = JSON.parse(readFileSync(0, "utf8"));
const pathsOf = new Function("elements", readFileSync(new URL("tree.js", import.meta.url), "utf8") + "return elements.map(pathInTree);");

const browser = await chromium.launch({ executablePath: chrome, args: ["--disable-background-networking"] });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
const results = [];
for (const { url, locators } of pages) {
  await page.goto(url);
  await page.locator("h1, [role=textbox]").first().waitFor();
  const found = {};
  for (const locator of locators) found[locator] = await new Function("page", `return page.${locator}`)(page).evaluateAll(pathsOf);
  results.push(found);
}
await browser.close();
process.stdout.write(JSON.stringify(results));
