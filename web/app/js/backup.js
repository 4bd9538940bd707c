// All that is listed under Recent, as one file. A browser may clear its stores, and keeps one for each address.

import { base64Of, bytesOf } from "#app/base64.js";
import { failure, laterRelease } from "#app/errors.js";
import { VERSION, listed, read, shelve } from "#app/shelf.js";

const START = '{"format":"guzhi-backup"';

export async function backup() {
  const entries = (await listed()).filter(({ version }) => version === VERSION);
  const files = entries.flatMap((entry) => (entry.kind === "work" && entry.source?.file) || []);
  const ids = new Set(entries.map(({ id }) => id));
  // A work is whole without the file that it came from, which the browser may have had no room for.
  const sources = await Promise.all(
    [...new Set(files)].filter((id) => !ids.has(id)).map((id) => read(id).catch(() => [])),
  );
  const stored = [...(await Promise.all([...ids].map(read))), ...sources.flat()];
  const items = stored.map(({ entry, contents }) => ({
    entry,
    contents: typeof contents === "string" ? contents : base64Of(contents),
  }));
  return JSON.stringify({ format: "guzhi-backup", version: VERSION, items });
}

/** @param {Uint8Array} bytes */
export function isBackup(bytes) {
  return new TextDecoder().decode(bytes.subarray(0, START.length)) === START;
}

/**
 * An id always names the same contents, so opening a backup twice adds nothing, and writes over no other work.
 * @param {Uint8Array} bytes
 * @returns {Promise<number>} How many items it lists.
 */
export async function restoreBackup(bytes) {
  const stored = parse(bytes);
  await Promise.all(stored.map((item) => shelve(item)));
  return stored.filter(({ entry }) => !entry.isSpare).length;
}

/**
 * @param {Uint8Array} bytes
 * @returns {Stored[]}
 */
function parse(bytes) {
  const item = (/** @type {{ entry: Entry, contents: string }} */ { entry, contents }) => {
    const isWhole =
      entry.kind !== "work" ||
      (entry.summary.players.length === 2 && Array.isArray(entry.summary.first_moves) && entry.place);
    if (![entry.id, entry.title, contents].every((text) => typeof text === "string") || !isWhole) throw new TypeError();
    if (entry.kind === "work") return { entry, contents };
    // A proof is trusted only if this browser has checked it.
    return { entry: { ...entry, isChecked: false }, contents: bytesOf(contents) };
  };
  try {
    const { version, items } = JSON.parse(new TextDecoder().decode(bytes));
    if (!(version > VERSION)) return items.map(item);
  } catch {
    throw failure("the backup is damaged", "备份已损坏");
  }
  throw laterRelease();
}
