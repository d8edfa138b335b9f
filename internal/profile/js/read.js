// Reads this origin's local storage and IndexedDB, without disturbing a page that is using them.

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} StoredKeyPath */
/** @typedef {{key?: IDBValidKey, keyEncoded?: unknown, value?: unknown, valueEncoded?: unknown}} StoredRecord */
/** @typedef {StoredKeyPath & {name: string, multiEntry: boolean, unique: boolean}} StoredIndex */
/** @typedef {StoredKeyPath & {name: string, autoIncrement: boolean, indexes: StoredIndex[], records: StoredRecord[]}} StoredStore */
/** @typedef {{name: string, version: number, stores: StoredStore[]}} StoredDatabase */
/** @typedef {{origin: string, localStorage: {name: string, value: string}[], indexedDB?: StoredDatabase[]}} StoredOrigin */

/** @type {Map<number, Blob>} */
const offeredDatabases = new Map();
let lastOfferedDatabase = 0;

/** @param {string} origin */
function readOriginItems(origin) {
  requireStorageOrigin(origin);
  // Properties of localStorage would miss entries with names such as "length".
  const names = Array.from({ length: localStorage.length }, (_, at) => String(localStorage.key(at))).sort();
  return names.map((name) => ({ name, value: localStorage.getItem(name) }));
}

/**
 * @param {string} origin
 * @param {number} limit the most bytes that one database may have
 * @param {number} inline how many bytes of databases may come in the answer; the rest are offered as blobs
 */
async function readOriginDatabases(origin, limit, inline) {
  requireStorageOrigin(origin);
  offeredDatabases.clear(); // of a reading that was given up
  /** @type {{name: string, bytes: number, text?: string, number?: number}[]} */
  const databases = [];
  /** @type {string[]} */
  const tooLarge = [];
  /** @type {Set<string>} */
  const locked = new Set();
  for (const { name = "" } of await indexedDB.databases()) {
    const connection = await openStoredDatabase(name);
    if (!connection) continue;
    try {
      const text = JSON.stringify(await readStoredDatabase(connection, limit, locked));
      const blob = new Blob([text], { type: "application/octet-stream" });
      if (blob.size <= inline) {
        inline -= blob.size;
        databases.push({ name, bytes: blob.size, text });
      } else {
        offeredDatabases.set(++lastOfferedDatabase, blob);
        databases.push({ name, bytes: blob.size, number: lastOfferedDatabase });
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      tooLarge.push(name);
    } finally {
      connection.close();
    }
  }
  return { databases, tooLarge, locked: [...locked] };
}

/** @param {number} number */
function takeOfferedDatabase(number) {
  const blob = offeredDatabases.get(number);
  offeredDatabases.delete(number);
  return blob;
}

/**
 * Guards against a tab that has navigated since it was chosen.
 * @param {string} origin
 */
function requireStorageOrigin(origin) {
  if (self.origin !== origin) throw new Error(`the browser shows ${self.origin} in place of ${origin}`);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function storageResult(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Opens a database, but never makes one.
 * @param {string} name
 * @returns {Promise<IDBDatabase | undefined>}
 */
async function openStoredDatabase(name) {
  const request = indexedDB.open(name);
  let absent = false;
  request.onupgradeneeded = () => {
    absent = true;
    request.transaction?.abort();
  };
  try {
    const connection = await storageResult(request);
    connection.onversionchange = () => connection.close();
    return connection;
  } catch (error) {
    if (!absent) throw error;
    return undefined;
  }
}

/**
 * @param {IDBDatabase} connection
 * @param {number} limit
 * @param {Set<string>} locked gets the type of each value that cannot leave the browser; its record is left out
 * @returns {Promise<StoredDatabase>} rejects with a RangeError past the limit
 */
async function readStoredDatabase(connection, limit, locked) {
  const allowance = () => {
    let left = limit;
    return (/** @type {number} */ bytes) => {
      if ((left -= bytes) < 0) throw new RangeError("too large");
    };
  };
  const [spendBinary, spendText] = [allowance(), allowance()];
  const names = [...connection.objectStoreNames];
  /** @type {StoredStore[]} */
  const stores = [];
  /** @type {Promise<void>[]} */
  const encodings = [];
  let full = false;

  /** @param {StoredRecord} record @param {"key" | "value"} field @param {unknown} value */
  async function encode(record, field, value) {
    const { json, plain } = await encodeStoredValue(value, spendBinary);
    spendText(JSON.stringify(json).length + 16);
    Object.assign(record, { [plain ? field : `${field}Encoded`]: json });
  }

  /** @param {StoredStore} saved @param {IDBValidKey | undefined} key @param {unknown} value */
  async function add(saved, key, value) {
    const record = {};
    saved.records.push(record);
    try {
      if (key !== undefined) await encode(record, "key", key);
      await encode(record, "value", value);
    } catch (error) {
      if (error instanceof RangeError) full = true;
      else locked.add(error instanceof TypeError ? error.message : String(error));
    }
  }

  // One transaction sees one moment. It ends as soon as anything else is awaited, so encoding runs beside it.
  const transaction = names.length ? connection.transaction(names) : undefined;
  for (const store of transaction ? names.map((name) => transaction.objectStore(name)) : []) {
    const saved = describeStoredStore(store);
    stores.push(saved);
    for (let after = null, batch = 16; !full; batch = Math.min(batch * 4, 1024)) {
      /** @type {[IDBValidKey[], unknown[]]} */
      const [keys, values] = await Promise.all([storageResult(store.getAllKeys(after, batch)), storageResult(store.getAll(after, batch))]);
      encodings.push(...keys.map((key, at) => add(saved, store.keyPath === null ? key : undefined, values[at])));
      if (keys.length < batch) break;
      after = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  }
  await Promise.all(encodings);
  if (full) throw new RangeError("too large");
  for (const saved of stores) saved.records = saved.records.filter((record) => "value" in record || "valueEncoded" in record);
  return { name: connection.name, version: connection.version, stores };
}

/**
 * @param {IDBObjectStore} store
 * @returns {StoredStore} with no records yet
 */
function describeStoredStore(store) {
  /** @param {{keyPath: string | string[] | null}} owner @returns {StoredKeyPath} */
  const path = ({ keyPath }) => (Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined });
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({ name: index.name, ...path(index), multiEntry: index.multiEntry, unique: index.unique }));
  return { name: store.name, autoIncrement: store.autoIncrement, ...path(store), indexes, records: [] };
}
