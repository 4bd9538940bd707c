// All that the page keeps: works and files.
//
// What is stored under an id never changes. An edit stores a new version and retires the old one, which leaves the list
// but stays for undoing, and for any other tab that still shows it. So no tab can write over another's work.

import { failure, laterRelease } from "#app/errors.js";
import { keepReview } from "#app/review_store.js";
import { changeStores, readEntries, readItem } from "#app/storage.js";
import { Desk } from "#wasm";

export const VERSION = 2;
/** Retired versions are dropped beyond any of these, the oldest first. */
const [MOST_RETIRED, MOST_RETIRED_BYTES, MOST_RETIRED_DAYS] = [2000, 200 << 20, 30];
/** Undoing also works where the browser stores nothing, so the latest versions stay in memory. */
const MOST_BYTES_IN_MEMORY = 32 << 20;
const WRITES_BETWEEN_SWEEPS = 50;

/** @type {Map<string, Stored>} */
const inMemory = new Map();
let [writes, hasAskedToPersist] = [0, false];

/**
 * The fields that every entry has.
 * @param {string} title
 * @param {boolean} isSpare Whether it is left off the list.
 */
export function newEntry(title, isSpare) {
  const [id, time] = [crypto.getRandomValues(new Uint32Array(2)).join("-"), Date.now()];
  return { version: VERSION, id, time, title, isSpare, retired: isSpare ? time : 0, bytes: 0 };
}

/** @param {Stored} stored */
function remember(stored) {
  inMemory.delete(stored.entry.id);
  inMemory.set(stored.entry.id, stored);
  let total = [...inMemory.values()].reduce((sum, { entry }) => sum + entry.bytes, 0);
  for (const [id, { entry }] of inMemory) {
    if (total <= MOST_BYTES_IN_MEMORY || id === stored.entry.id) break;
    total -= entry.bytes;
    inMemory.delete(id);
  }
}

/**
 * Stores `stored` and lists it, and in the same step retires or drops what it replaces.
 * @param {Stored} stored
 * @param {{ retire?: Entry | undefined, drop?: Entry | undefined }} [replaced]
 */
export function shelve(stored, { retire, drop } = {}) {
  const { entry, contents } = stored;
  entry.retired = entry.isSpare ? Date.now() : 0;
  entry.bytes = contents.length;
  remember(stored);
  inMemory.delete(drop?.id ?? "");
  if (++writes % WRITES_BETWEEN_SWEEPS === 0) setTimeout(sweep);
  if (!entry.isSpare && !hasAskedToPersist) {
    hasAskedToPersist = true;
    navigator.storage?.persist?.();
  }
  return changeStores((entries, store) => {
    entries.put(entry, entry.id);
    store.put(contents, entry.id);
    if (retire) entries.put({ ...retire, retired: Date.now() }, retire.id);
    if (drop) [entries, store].forEach((one) => one.delete(drop.id));
  });
}

/**
 * Changes what an entry says beside its contents, such as the place in a work.
 * @template {Entry} T
 * @param {T} entry
 * @param {Partial<T>} changes
 */
export function amend(entry, changes) {
  Object.assign(entry, changes);
  const change = (/** @type {IDBObjectStore} */ entries) => {
    const request = entries.get(entry.id);
    request.onsuccess = () =>
      request.result?.version === VERSION && entries.put({ ...request.result, ...changes }, entry.id);
  };
  return changeStores(change, { reads: true });
}

/**
 * @param {string} id
 * @returns {Promise<Stored>}
 */
export async function read(id) {
  const known = inMemory.get(id);
  if (known) return known;
  const [entry, contents] = await Promise.all([readItem("entries", id), readItem("contents", id)]);
  if (!entry || contents === undefined) throw failure("it is no longer stored", "它已不在浏览器中");
  if (entry.version > VERSION) throw laterRelease();
  const stored = entry.version === 1 ? await upgrade(entry, contents) : { entry, contents };
  remember(stored);
  return stored;
}

/**
 * Version 1 kept a work's place and its reviews beside its record.
 * @param {{ id: string, time: number, title: string }} entry
 * @param {{ record: string, place: string, tab: TabId, reviews: { key: string, moves: Finding[] }[] }} contents
 */
async function upgrade({ id, time, title }, { record, place, tab, reviews }) {
  const desk = Desk.restore(record, place);
  const { summary, names } = /** @type {DeskView} */ (JSON.parse(desk.view()));
  // Its title was the names, if it had no file's.
  const common = { ...newEntry(title === names.filter(Boolean).join(" – ") ? "" : title, false), id, time };
  /** @type {Stored} */
  const stored = {
    entry: { ...common, kind: "work", summary, place: desk.stored_place(), tab, source: null },
    contents: desk.stored_record(),
  };
  desk.free();
  await Promise.all(reviews.map(({ key, moves }) => keepReview(key, moves)));
  await shelve(stored);
  return stored;
}

/** @returns {Promise<Entry[]>} The newest first. One that cannot be upgraded stays, and says why when it is opened. */
export async function listed() {
  const current = async (/** @type {Entry} */ entry) =>
    entry.version === 1
      ? read(entry.id).then(
          (stored) => stored.entry,
          () => entry,
        )
      : entry;
  const entries = await Promise.all((await readEntries()).filter(({ retired }) => !retired).map(current));
  return entries.sort((one, other) => other.time - one.time);
}

/** Drops the retired versions that are too old or too many, but no file that a remaining work came from. */
export async function sweep() {
  const entries = await readEntries();
  const retired = entries.filter(({ retired }) => retired).sort((one, other) => other.retired - one.retired);
  let bytes = 0;
  const isStale = (/** @type {Entry} */ entry, /** @type {number} */ rank) => {
    const isBeyond = rank >= MOST_RETIRED || bytes > MOST_RETIRED_BYTES;
    bytes += entry.bytes;
    return isBeyond || Date.now() - entry.retired > MOST_RETIRED_DAYS * 86_400_000;
  };
  const stale = new Set(retired.filter(isStale).map(({ id }) => id));
  for (const entry of entries)
    if (entry.kind === "work" && entry.source && !stale.has(entry.id)) stale.delete(entry.source.file);
  await changeStores((...stores) => stale.forEach((id) => stores.forEach((store) => store.delete(id))));
}
