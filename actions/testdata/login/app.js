// An app that keeps its login everywhere, with values of each kind that Playwright also saves.

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function sharedValues() {
  const cycle = { name: "loop" };
  cycle.self = cycle;
  return [
    "text",
    0,
    false,
    null,
    { plain: [1, null, { ref: 1, v: "null" }] },
    [undefined, NaN, -0, -Infinity, 10n ** 20n],
    { at: new Date(1e12), pattern: /a+/giu, cycle },
    new Map([[{ k: 1 }, new Set([cycle, "x"])]]),
    [new Uint8Array([0, 255]), new Float64Array([1.5, 2.5]).subarray(1), new Uint8Array([7]).buffer],
  ];
}

async function ownValues() {
  return [
    new Blob(["é"], { type: "text/plain" }),
    new File(["x"], "a.txt", { lastModified: 5 }),
    new DataView(new Uint8Array([1, 2, 3]).buffer, 1),
    new Date(NaN),
    new Error("boom"),
    "\ud800",
    JSON.parse('{"__proto__": 1}'),
    Object.assign(JSON.parse('{"__proto__": 1}'), { at: new Date(0) }),
    await crypto.subtle.importKey("raw", new Uint8Array(16), { name: "HMAC", hash: "SHA-256" }, true, ["sign"]),
  ];
}

window.logIn = async (user, withOwnValues = false) => {
  document.cookie = `sid=${user}`;
  localStorage.user = user;
  const values = withOwnValues ? [...sharedValues(), ...(await ownValues())] : sharedValues();
  if (withOwnValues) localStorage.setItem("length", "\udc00 packed");
  const opening = indexedDB.open("auth", 3);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("tokens", { keyPath: ["app", "id"] }).createIndex("roles", "roles", { multiEntry: true });
    opening.result.createObjectStore("values");
    opening.result.createObjectStore("log", { autoIncrement: true });
  };
  window.db = await done(opening); // and never closed, as in many apps
  const writing = window.db.transaction(["tokens", "values", "log"], "readwrite");
  writing.objectStore("tokens").put({ app: "a", id: 1, user, roles: ["admin"] });
  values.forEach((value, at) => writing.objectStore("values").put(value, [new Date(at), at]));
  for (let at = 0; at < 100; at++) writing.objectStore("log").put(at, at);
  await done(writing);
  return window.login();
};

async function show(value, seen = []) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : `${typeof value} ${value}`;
  if (seen.includes(value)) return `#${seen.indexOf(value)}`;
  seen.push(value);
  let parts = Object.entries(value);
  if (value instanceof Date) parts = [value.getTime()];
  else if (value instanceof RegExp || value instanceof Error) parts = [String(value)];
  else if (value instanceof Blob) parts = [await value.text(), value.type, value.name, value.lastModified];
  else if (value instanceof CryptoKey) parts = [await crypto.subtle.sign("HMAC", value, new Uint8Array(1))];
  else if (value instanceof ArrayBuffer) parts = new Uint8Array(value);
  else if (value instanceof DataView) parts = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  else if (Symbol.iterator in value) parts = value;
  const shown = [];
  for (const part of parts) shown.push(await show(part, seen));
  return `${value.constructor.name}(${shown})`;
}

// Describes all that the origin holds, or gives "" where that is nothing.
window.login = async () => {
  const lines = [document.cookie, await show(localStorage.getItem("user") ?? ""), await show(localStorage.getItem("length") ?? "")];
  if (!(await indexedDB.databases()).length) return lines.join("").replaceAll('"', "");
  const db = await done(indexedDB.open("auth"));
  for (const name of db.objectStoreNames) {
    const store = db.transaction(name).objectStore(name);
    const indexes = [...store.indexNames].map((index) => store.index(index)).map((i) => [i.name, i.keyPath, i.multiEntry, i.unique]);
    const records = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    lines.push(await show([db.version, name, store.keyPath, store.autoIncrement, indexes, records]));
  }
  db.close();
  return lines.join("\n");
};
