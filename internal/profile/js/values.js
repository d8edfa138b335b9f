// Turns IndexedDB keys and values into JSON and back, in storageState's notation. See docs/logins.md.

/** @typedef {{json: unknown, plain: boolean}} EncodedValue */

/** The tags of typed arrays. */
function storedArrayKinds() {
  return {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };
}

/** @param {ArrayBufferView} view */
function storedBytesToText(view) {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** @param {string} text */
function storedTextToBytes(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes.buffer;
}

/**
 * Encodes a value. It is plain where JSON holds it as it is, and then it comes back unchanged.
 * @param {unknown} root
 * @param {(bytes: number) => void} spend is told of binary data before it is read, and may throw
 * @returns {Promise<EncodedValue>} rejects with a TypeError for what cannot leave the browser
 */
async function encodeStoredValue(root, spend) {
  /** @type {Map<object, number>} */
  const numbers = new Map();
  /** @type {(() => Promise<unknown>)[]} */
  const reads = [];
  let plain = true;

  /** @param {any} value @returns {unknown} */
  function walk(value) {
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (Number.isFinite(value) && !Object.is(value, -0)) return value;
    if (value === null) return { v: "null" };
    const tag = containerTag(value);
    if (!tag || tag === "m" || tag === "s" || numbers.has(value)) plain = false;
    if (!tag) return leaf(value);
    if (numbers.has(value)) return { ref: numbers.get(value) };
    numbers.set(value, numbers.size + 1);
    const members = tag === "o" ? Object.entries(value).flat() : tag === "m" ? [...value].flat() : [...value];
    return [tag, ...members.map(walk)];
  }

  /** @param {unknown} value */
  function containerTag(value) {
    if (Array.isArray(value)) return "a";
    if (value instanceof Map) return "m";
    if (value instanceof Set) return "s";
    return value instanceof Object && Object.getPrototypeOf(value) === Object.prototype ? "o" : "";
  }

  /** @param {ArrayBufferView} view */
  function bytes(view) {
    spend(view.byteLength);
    return storedBytesToText(view);
  }

  /** @param {any} value */
  function leaf(value) {
    if (typeof value === "bigint") return { bi: String(value) };
    if (typeof value !== "object") return { v: Object.is(value, -0) ? "-0" : String(value) };
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof Error) return { e: { n: value.name, m: value.message, s: value.stack ?? "" } };
    if (value instanceof ArrayBuffer) return { ab: { b: bytes(new Uint8Array(value)) } };
    if (value instanceof DataView) return { view: { b: bytes(value) } };
    if (value instanceof Blob) return blob(value);
    if (globalThis.CryptoKey && value instanceof CryptoKey && value.extractable) return cryptoKey(value);
    const kind = Object.entries(storedArrayKinds()).find(([, type]) => value instanceof type);
    if (kind) return { ta: { b: bytes(value), k: kind[0] } };
    throw new TypeError(value.constructor.name);
  }

  /** @param {Blob} value */
  function blob(value) {
    spend(value.size);
    const file = value instanceof File ? { name: value.name, lastModified: value.lastModified } : {};
    const saved = { b: "", type: value.type, ...file };
    reads.push(async () => (saved.b = storedBytesToText(new Uint8Array(await value.arrayBuffer()))));
    return { blob: saved };
  }

  /** @param {CryptoKey} value */
  function cryptoKey(value) {
    const { name, hash, namedCurve } = /** @type {RsaHashedKeyAlgorithm & EcKeyAlgorithm} */ (value.algorithm);
    const saved = { jwk: {}, algorithm: { name, hash, namedCurve }, usages: value.usages };
    reads.push(async () => (saved.jwk = await crypto.subtle.exportKey("jwk", value)));
    return { cryptoKey: saved };
  }

  const json = walk(root);
  for (const read of reads) await read();
  return { json: plain ? root : json, plain };
}

/**
 * @param {unknown} root what encodeStoredValue or Playwright made of a value that is not plain
 * @returns {Promise<any>}
 */
function decodeStoredValue(root) {
  /** @type {unknown[]} */
  const containers = [];

  /** @param {any} json @returns {Promise<unknown>} */
  async function walk(json) {
    if (json === null || typeof json !== "object") return json;
    if (Array.isArray(json)) return container(json[0], json.slice(1));
    // Playwright has also spelled arrays and objects in these two ways.
    if (json.a) return container("a", json.a);
    if (json.o) return container("o", json.o.flatMap((/** @type {{k: string, v: unknown}} */ entry) => [entry.k, entry.v]));
    return "ref" in json ? containers[json.ref - 1] : leaf(json);
  }

  /** @param {string} tag @param {unknown[]} members */
  async function container(tag, members) {
    /** @type {any} */
    const made = tag === "a" ? [] : tag === "o" ? {} : tag === "m" ? new Map() : tag === "s" ? new Set() : unknown();
    containers.push(made);
    for (let at = 0; at < members.length; at++) {
      /** @type {any} */
      const member = await walk(members[at]);
      if (tag === "a") made.push(member);
      else if (tag === "s") made.add(member);
      else if (tag === "m") made.set(member, await walk(members[++at]));
      // Assignment would take a key named __proto__ for the prototype.
      else Object.defineProperty(made, member, { value: await walk(members[++at]), enumerable: true, configurable: true });
    }
    return made;
  }

  /** @param {any} json */
  function leaf(json) {
    const { v, bi, d, r, e, ab, view, ta, blob, cryptoKey } = json;
    if (v) return v === "undefined" ? undefined : v === "null" ? null : Number(v);
    if (bi) return BigInt(bi);
    if ("d" in json) return new Date(d ?? NaN);
    if (r) return new RegExp(r.p, r.f);
    if (e) return Object.assign(new Error(e.m), { name: e.n, stack: e.s });
    if (ab) return storedTextToBytes(ab.b);
    if (view) return new DataView(storedTextToBytes(view.b));
    if (ta) return new (Reflect.get(storedArrayKinds(), ta.k) ?? unknown())(storedTextToBytes(ta.b));
    if (blob) return "name" in blob ? new File([storedTextToBytes(blob.b)], blob.name, blob) : new Blob([storedTextToBytes(blob.b)], blob);
    if (cryptoKey) return crypto.subtle.importKey("jwk", cryptoKey.jwk, cryptoKey.algorithm, true, cryptoKey.usages);
    return unknown();
  }

  /** @returns {never} */
  function unknown() {
    throw new TypeError("a record holds a value in an unknown notation");
  }

  return walk(root);
}
