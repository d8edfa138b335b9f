/** @typedef {PerformanceEntry & {value: number, hadRecentInput: boolean, sources: {node: Node | null}[]}} AuditShift */

let auditLoadingEnd = Infinity;

/** Notes when the audit begins to scroll: what is painted from then on is no part of the load. */
function auditEndLoading() {
  auditLoadingEnd = performance.now();
}

/** The timings of a page that was just loaded, and the rules that they break. */
async function auditTimings() {
  /** @type {string[]} */
  const broken = [];
  return { vitals: await auditVitals({ add: (rule) => broken.push(rule) }, false), broken };
}

/**
 * Reads how the page loaded, and reports what is past the Web Vitals' limit for "good".
 * @param {Pick<AuditReport, 'add'>} report
 * @param {boolean} hadInput whether the page may have been used or resized
 * @returns {Promise<{lcpMs?: number, cls: number, ttfbMs: number}>}
 */
async function auditVitals(report, hadInput) {
  const root = document.documentElement;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const ttfbMs = Math.round(navigation?.responseStart ?? 0);
  if (ttfbMs > 800) report.add('ttfb', 'warning', root, '', () => ({ message: `first byte after ${ttfbMs} ms; good is 800` }));

  // Only a person's input ends the search for the largest paint, so in a page that commands have driven it may be any later one.
  const paints = /** @type {LargestContentfulPaint[]} */ (hadInput ? [] : await auditBuffered('largest-contentful-paint', 300));
  const paint = paints.findLast(({ startTime }) => startTime <= auditLoadingEnd) ?? paints.at(0);
  const lcpMs = paint && Math.round(paint.startTime);
  if (lcpMs && lcpMs > 2500) report.add('lcp', 'warning', paint.element ?? root, '', () => ({ message: `painted after ${lcpMs} ms; good is 2500` }));

  // Chrome takes the start of device emulation for input, so the flag counts only once there has been some.
  const shifts = /** @type {AuditShift[]} */ (await auditBuffered('layout-shift', 0))
    .filter((shift) => !(hadInput && shift.hadRecentInput));
  const burst = auditWorstBurst(shifts);
  const cls = Math.round(auditShiftTotal(burst) * 1000) / 1000;
  if (cls > 0.1) {
    const moved = burst.reduce((a, b) => a.value >= b.value ? a : b).sources.find(({ node }) => node?.isConnected)?.node;
    const el = moved instanceof Element ? moved : moved?.parentElement;
    report.add('cls', 'warning', el ?? root, '', () => ({ message: `moved while loading: CLS ${cls}; good is 0.1` }));
  }
  return { lcpMs, cls, ttfbMs };
}

/**
 * @param {string} type
 * @param {number} patience how many milliseconds to wait for a first entry: a page can settle before it is painted
 * @returns {Promise<PerformanceEntry[]>}
 */
function auditBuffered(type, patience) {
  return new Promise((resolve) => {
    /** @param {PerformanceEntry[]} entries */
    const finish = (entries) => {
      observer.disconnect();
      resolve(entries);
    };
    const observer = new PerformanceObserver((list) => finish(list.getEntries()));
    observer.observe({ type, buffered: true });
    const entries = observer.takeRecords();
    if (entries.length || !patience) finish(entries);
    else setTimeout(finish, patience, []);
  });
}

/**
 * CLS is the largest burst of shifts that are under a second apart and within five seconds.
 * @param {AuditShift[]} shifts
 */
function auditWorstBurst(shifts) {
  /** @type {AuditShift[][]} */
  const bursts = [];
  for (const shift of shifts) {
    const burst = bursts.at(-1);
    const continues = burst && shift.startTime - burst[burst.length - 1].startTime < 1000 && shift.startTime - burst[0].startTime < 5000;
    if (continues) burst.push(shift);
    else bursts.push([shift]);
  }
  return bursts.reduce((a, b) => auditShiftTotal(a) >= auditShiftTotal(b) ? a : b, []);
}

/** @param {AuditShift[]} shifts */
function auditShiftTotal(shifts) {
  return shifts.reduce((sum, shift) => sum + shift.value, 0);
}
