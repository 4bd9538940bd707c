// All that is listed under Recent, as one file. A browser may clear its stores, and keeps one for each address.

import { VERSION, listed, read, shelve } from "#app/shelf.js";
import { t } from "#view/words.js";

const START = '{"format":"guzhi-backup"';
/** `btoa` takes a string, which is made in pieces of so many bytes. */
const PIECE = 8192;

/** @param {Uint8Array} bytes */
function base64(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += PIECE)
    text += String.fromCharCode(...bytes.subarray(start, start + PIECE));
  return btoa(text);
}

export async function backup() {
  const entries = (await listed()).filter(({ version }) => version === VERSION);
  const files = entries.flatMap((entry) => (entry.kind === "work" && entry.source?.file) || []);
  const stored = await Promise.all([...new Set([...entries.map(({ id }) => id), ...files])].map(read));
  const items = stored.map(({ entry, contents }) => ({
    entry,
    contents: typeof contents === "string" ? contents : base64(contents),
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
    return {
      entry,
      contents: entry.kind === "work" ? contents : Uint8Array.from(atob(contents), (sign) => sign.charCodeAt(0)),
    };
  };
  try {
    const { version, items } = JSON.parse(new TextDecoder().decode(bytes));
    if (version <= VERSION) return items.map(item);
  } catch {
    throw new Error(t("the backup is damaged", "备份已损坏"));
  }
  throw new Error(t("a later release saved it", "它由更新的版本保存"));
}
