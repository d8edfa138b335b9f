// Does the benchmark's work with Playwright's library, one JSON-RPC line at a time.
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const browser = await chromium.connectOverCDP(process.argv.at(-1));
const viewport = { width: 1280, height: 800 };
const page = await (await browser.newContext({ viewport })).newPage();

async function shootInNewContext(url, path, options) {
  const context = await browser.newContext(options);
  const tab = await context.newPage();
  await tab.goto(url, { waitUntil: 'networkidle', timeout: 100_000 });
  await tab.screenshot({ path, fullPage: true, timeout: 100_000 });
  await context.close();
}

const works = {
  shootOnce: ({ url, out }) => shootInNewContext(url, `${out}.png`, { viewport }),
  async shootFourWidths({ url, out }) {
    for (const [width, height, deviceScaleFactor] of [[375, 667, 2], [393, 852, 3], [768, 1024, 2], [1280, 800, 1]]) {
      await shootInNewContext(url, `${out}.png`, { viewport: { width, height }, deviceScaleFactor, isMobile: width < 1280 });
    }
  },
  open: ({ url, n }) => page.goto(n < 0 ? url : `${url}?${n}`),
  reload: () => page.reload(),
  snapshot: () => page.ariaSnapshot({ mode: 'ai', timeout: 100_000 }),
  text: () => page.locator('body').innerText(),
  dom: () => page.content(),
  evaluate: () => page.evaluate('document.title'),
  findByRole: () => page.getByRole('button', { name: 'Bench go' }).textContent(),
  click: () => page.locator('#bench-go').click(),
  fill: ({ n }) => page.locator('#bench-name').fill(`Ada ${n}`),
  press: () => page.keyboard.press('Escape'),
  hover: () => page.locator('#bench-go').hover(),
  select: ({ n }) => page.locator('#bench-pick').selectOption(`${n % 2}`),
  shoot: ({ out }) => page.screenshot({ path: `${out}.png` }),
  pdf: ({ out }) => page.pdf({ path: `${out}.pdf`, printBackground: true }),
  cookies: () => page.context().cookies(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  try {
    const result = await works[method](params);
    console.log(JSON.stringify({ id, result: typeof result === 'string' ? result : '' }));
  } catch (error) {
    console.log(JSON.stringify({ id, error: String(error) }));
  }
}
process.exit();
