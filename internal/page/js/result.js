/**
 * Turns what a user's script gave into JSON text. This file is one function expression, and runs
 * among the page's globals.
 * @param {unknown} given a value, a promise, or a function to call with args
 * @param {unknown[]} args
 * @returns {Promise<string>}
 */
async function resultAsJSON(given, ...args) {
  /** @type {Set<unknown>} */
  const enclosing = new Set();

  /**
   * @param {any} value
   * @returns {any} what stands for a value that JSON lacks
   */
  function plain(value) {
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
    if (typeof value === 'number' && !Number.isFinite(value)) return `${value}`;
    if (typeof value === 'function' || typeof value === 'symbol') return undefined;
    if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
    if (value === value.window) return '[Window]';
    if (value instanceof Element) return /** @type {Element} */ (value.cloneNode(false)).outerHTML;
    if (value instanceof Node) return value.nodeValue ?? value.nodeName;
    if (value instanceof Error) return { name: value.name, message: value.message };
    if (value instanceof RegExp) return `${value}`;
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Storage) return { ...value };
    if (typeof value.toJSON === 'function') return value.toJSON();
    if (Symbol.iterator in value && !('next' in value)) return [...value];
    if (Object.keys(value).length > 0) return value;
    // The browser's own objects keep their fields as getters on the prototype.
    /** @type {Record<string, unknown>} */
    const fields = {};
    for (const key in value) fields[key] = value[key];
    return fields;
  }

  /**
   * @param {unknown} original
   * @returns {string | undefined}
   */
  function encode(original) {
    if (enclosing.has(original)) return '"[Circular]"';
    const value = plain(original);
    if (value === null || typeof value !== 'object') return JSON.stringify(value);
    enclosing.add(original);
    const text = Array.isArray(value)
      ? `[${Array.from(value, item => encode(item) ?? 'null').join()}]`
      : `{${Object.keys(value).flatMap(key => {
        const field = encode(value[key]);
        return field === undefined ? [] : `${JSON.stringify(key)}:${field}`;
      }).join()}}`;
    enclosing.delete(original);
    return text;
  }

  return encode(await (typeof given === 'function' ? given(...args) : given)) ?? 'null';
}
