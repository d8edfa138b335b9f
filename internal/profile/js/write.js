// Puts saved entries into this origin's local storage, and saved databases in place of those of their names.

/** @type {ArrayBuffer[]} the JSON of a StoredOrigin; a document gets only one */
const originPieces = [];

/** @param {string} base64 */
function receiveOriginPiece(base64) {
  originPieces.push(storedTextToBytes(base64));
}

/** @returns {Promise<string>} why the browser does not take the origin, or "" */
async function writeOriginStorage() {
  return writeStoredOrigin(JSON.parse(await new Blob(originPieces).text())).then(() => "", String);
}

/** @param {StoredOrigin} saved */
async function writeStoredOrigin(saved) {
  requireStorageOrigin(saved.origin);
  const databases = saved.indexedDB ?? [];
  // All is decoded first, so that a bad record costs no database that is already there.
  for (const record of databases.flatMap(({ stores }) => stores.flatMap(({ records }) => records))) {
    if ("keyEncoded" in record) record.key = await decodeStoredValue(record.keyEncoded);
    if ("valueEncoded" in record) record.value = await decodeStoredValue(record.valueEncoded);
  }
  await Promise.all(databases.map(writeStoredDatabase));
  for (const { name, value } of saved.localStorage) localStorage.setItem(name, value);
}

/** @param {StoredDatabase} saved */
async function writeStoredDatabase(saved) {
  const existing = await openStoredDatabase(saved.name);
  if (existing) {
    try {
      // Refilling needs no consent from pages that hold the database open; deleting does.
      const names = saved.stores.map(({ name }) => name).sort();
      if (existing.version === saved.version && JSON.stringify([...existing.objectStoreNames]) === JSON.stringify(names)) {
        return names.length ? await refillStoredDatabase(existing, saved) : undefined;
      }
    } finally {
      existing.close();
    }
    await new Promise((resolve, reject) => {
      const deletion = indexedDB.deleteDatabase(saved.name);
      deletion.onblocked = () => reject(new Error(`a page holds another version of the database "${saved.name}" open`));
      storageResult(deletion).then(resolve, reject);
    });
  }
  await createStoredDatabase(saved);
}

/** @param {IDBDatabase} connection @param {StoredDatabase} saved */
function refillStoredDatabase(connection, saved) {
  const transaction = connection.transaction(connection.objectStoreNames, "readwrite");
  return fillStoredStores(transaction, saved, ({ name }) => {
    const store = transaction.objectStore(name);
    store.clear();
    return store;
  });
}

/** @param {StoredDatabase} saved @returns {Promise<void>} */
function createStoredDatabase(saved) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(saved.name, saved.version);
    /** @param {StoredStore} described */
    const create = ({ name, autoIncrement, keyPath, keyPathArray, indexes }) => {
      const store = request.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
      return store;
    };
    request.onupgradeneeded = () => fillStoredStores(/** @type {IDBTransaction} */ (request.transaction), saved, create).catch(reject);
    storageResult(request).then((connection) => resolve(connection.close()), reject);
  });
}

/**
 * Stores every record or none.
 * @param {IDBTransaction} transaction
 * @param {StoredDatabase} saved
 * @param {(described: StoredStore) => IDBObjectStore} emptyStore
 * @returns {Promise<unknown>}
 */
function fillStoredStores(transaction, saved, emptyStore) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    try {
      for (const described of saved.stores) {
        const store = emptyStore(described);
        for (const { key, value } of described.records) store.put(value, key);
      }
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}
