/** @returns {Promise<boolean>} whether this document's origin has local storage or a database */
async function holdsStorage() {
  try {
    return localStorage.length > 0 || (await indexedDB.databases()).length > 0;
  } catch {
    return false; // The frame may not store anything.
  }
}
