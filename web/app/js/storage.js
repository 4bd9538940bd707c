// The browser's stores. Entries are small, so that listing them reads no record.

import { causeOf } from "#app/errors.js";
import { warn } from "#app/warnings.js";
import { t } from "#view/words.js";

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

/** @param {unknown} error */
function warnOfLoss(error) {
  warn("storage", () =>
    t(
      `The browser does not keep this work, so save it as SGF: ${causeOf(error)}`,
      `浏览器无法保存当前内容，请另存为 SGF：${causeOf(error)}`,
    ),
  );
}

export async function openStores() {
  try {
    const request = indexedDB.open("guzhi");
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    database = await answer(request);
  } catch (error) {
    warnOfLoss(error);
  }
}

/** @returns {Promise<Entry[]>} */
export async function readEntries() {
  return database ? answer(database.transaction("entries").objectStore("entries").getAll()) : [];
}

/**
 * @param {"entries" | "contents"} store
 * @param {IDBValidKey} key
 */
export async function readItem(store, key) {
  return database && answer(database.transaction(store).objectStore(store).get(key));
}

/**
 * Makes all the changes, or else none and warns. Unless they depend on a read, they are committed at once, since a
 * reload right after a move could lose them.
 * @param {(entries: IDBObjectStore, contents: IDBObjectStore) => void} change
 */
export async function changeStores(change, { reads = false } = {}) {
  await new Promise((resolve, reject) => {
    if (!database) return resolve(null);
    const transaction = database.transaction(STORES, "readwrite");
    change(transaction.objectStore("entries"), transaction.objectStore("contents"));
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    if (!reads) transaction.commit();
  }).catch(warnOfLoss);
}

/**
 * A value of this browser tab alone, which outlasts a reload. A browser may refuse to keep it.
 * @template T
 * @param {string} name
 * @param {T} initial
 * @returns {[T, (value: T) => void]}
 */
export function ofThisTab(name, initial) {
  const keep = (/** @type {T} */ value) => {
    try {
      sessionStorage.setItem(name, JSON.stringify(value));
    } catch {
      // It lasts until the page is closed.
    }
  };
  try {
    return [JSON.parse(sessionStorage.getItem(name) ?? "null") ?? initial, keep];
  } catch {
    return [initial, keep];
  }
}
