// Does the benchmark's work with Playwright's library, one JSON-RPC line at a time.
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const browser = await chromium.connectOverCDP(process.argv.at(-1));
const viewport = { width: 1280, height: 800 };
let page;
const newPage = async () => (page = await (await browser.newContext({ viewport })).newPage());

async function shootInNewContext(url, path, options) {
  const context = await browser.newContext(options);
  const tab = await context.newPage();
  await tab.goto(url, { waitUntil: 'networkidle', timeout: 100_000 });
  await tab.screenshot({ path, fullPage: true, timeout: 100_000 });
  await context.close();
}

async function inTurn(...parts) {
  for (const part of parts) await part();
}

const works = {
  shootOnce: ({ url, out }) => shootInNewContext(url, `${out}.png`, { viewport }),
  async shootFourWidths({ url, out }) {
    for (const [width, height, deviceScaleFactor] of [[375, 667, 2], [393, 852, 3], [768, 1024, 2], [1280, 800, 1]]) {
      await shootInNewContext(url, `${out}.png`, { viewport: { width, height }, deviceScaleFactor, isMobile: width < 1280 });
    }
  },
  async shootTwice(turn) {
    await works.shootOnce(turn);
    await works.shootOnce(turn);
  },
  open: async ({ url, n }) => (page ?? await newPage()).goto(n < 0 ? url : `${url}?${n}`),
  history: ({ url, n }) => inTurn(() => page.goto(`${url}?back${n}`), () => page.goBack({ waitUntil: 'commit' }), () => page.goForward({ waitUntil: 'commit' })),
  newTab: ({ url }) => page.context().newPage().then(tab => inTurn(() => tab.goto(url), () => tab.close())),
  newContext: ({ url }) => inTurn(() => page.context().close(), newPage, () => page.goto(url)),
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
  type: () => page.locator('#bench-name').pressSequentially('ada'),
  form: turn => inTurn(() => works.fill(turn), () => works.select(turn)),
  toggle: () => inTurn(() => page.locator('#bench-box').check(), () => page.locator('#bench-box').uncheck()),
  drag: () => page.locator('#bench-from').dragTo(page.locator('#bench-to')),
  scroll: () => inTurn(() => page.evaluate('scrollBy(0, 500)'), () => page.evaluate('scrollTo(0, 0)')),
  focus: () => inTurn(() => page.locator('#bench-name').focus(), () => page.locator('#bench-name').blur()),
  selectText: () => page.locator('#bench-to').selectText(),
  wait: () => page.locator('#bench-go').waitFor(),
  async dialogs() {
    for (const answer of ['accept', 'dismiss']) {
      page.once('dialog', dialog => dialog[answer]());
      await page.locator('#bench-ask').click();
    }
  },
  mouse: () => inTurn(() => page.mouse.move(900, 4), () => page.mouse.down(), () => page.mouse.up()),
  mouseClick: () => page.mouse.click(900, 4),
  wheel: () => page.mouse.wheel(0, -100),
  keyboard: () => inTurn(() => page.keyboard.down('Shift'), () => page.keyboard.up('Shift')),
  keyboardText: () => inTurn(() => page.locator('#bench-name').focus(), () => page.keyboard.type('ada'), () => page.keyboard.insertText('ada')),
  upload: ({ file }) => page.locator('#bench-file').setInputFiles(file),
  async download({ out }) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#bench-get').click()]);
    await download.saveAs(`${out}.bin`);
  },
  emulate: () => inTurn(() => page.emulateMedia({ colorScheme: 'dark' }), () => page.emulateMedia({ colorScheme: 'light' })),
  route: () => inTurn(() => page.route('**/api', route => route.abort()), () => page.unrouteAll()),
  setCookie: ({ url, n }) => inTurn(() => page.context().addCookies([{ name: 'a', value: `${n}`, url }]), () => page.context().clearCookies()),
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
