// The browser's shelf of works. The entries are small, so that listing them reads no record.

export const VERSION = 1;
const STORES = ["entries", "contents"];

/** @type {IDBDatabase | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export async function openShelf() {
  const request = indexedDB.open("guzhi");
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  database = await answer(request);
}

/** @returns {Promise<WorkEntry[]>} The newest first. */
export async function listWorks() {
  const entries = database ? await answer(database.transaction("entries").objectStore("entries").getAll()) : [];
  return entries.sort((one, other) => other.time - one.time);
}

/**
 * @param {string} id
 * @returns {Promise<WorkContents | undefined>}
 */
export async function readWork(id) {
  return database && answer(database.transaction("contents").objectStore("contents").get(id));
}

/**
 * @param {WorkEntry} entry
 * @param {WorkContents} contents
 */
export function writeWork(entry, contents) {
  return changeStores((store) => store.put(store.name === "entries" ? entry : contents, entry.id));
}

/** @param {string} id */
export function deleteWork(id) {
  return changeStores((store) => store.delete(id));
}

/**
 * @param {(store: IDBObjectStore) => void} change
 * @returns {Promise<void>}
 */
function changeStores(change) {
  return new Promise((resolve, reject) => {
    if (!database) return resolve();
    const transaction = database.transaction(STORES, "readwrite");
    STORES.forEach((name) => change(transaction.objectStore(name)));
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
    // At once, or a reload right after a move could lose it.
    transaction.commit();
  });
}
