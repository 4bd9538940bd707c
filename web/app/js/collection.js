// The open collection: a file of several games, of which one may be on the desk.

import { read } from "#app/shelf.js";
import { ofThisTab } from "#app/storage.js";
import { entry as shown, replaceWork } from "#app/work.js";
import { Opened } from "#wasm";

/** @type {{ entry: FileEntry, games: Opened } | null} */
export let collection = null;
const [lastOpen, keepOpen] = ofThisTab("guzhi-collection", "");

/**
 * @param {FileEntry} entry
 * @param {Uint8Array} bytes
 */
export function readGames({ title, encoding, size, rule }, bytes) {
  return new Opened(bytes, title, encoding, size, rule);
}

/**
 * The old one is left to the garbage collector, as a report may still be reading it.
 * @param {FileEntry} entry
 * @param {Opened} games
 */
export function setCollection(entry, games) {
  collection = { entry, games };
  keepOpen(entry.id);
}

/** Opens this tab's last collection, or else the one that the open game is from. */
export async function resumeCollection() {
  const id = lastOpen || (shown.source?.isOneOfMany && shown.source.file);
  if (!id) return;
  const { entry, contents } = /** @type {{ entry: FileEntry, contents: Uint8Array }} */ (await read(id));
  setCollection(entry, readGames(entry, contents));
}

/** Which of its games is on the desk. */
export function shownIndex() {
  return shown.source?.file === collection?.entry.id ? shown.source?.index : undefined;
}

/**
 * @param {number} index
 * @param {TabId} tab
 */
export function showGame(index, tab) {
  if (!collection) return;
  const { entry, games } = collection;
  const source = { file: entry.id, index, isOneOfMany: true, isEdited: false, isInDoubt: entry.isInDoubt };
  replaceWork(games.desk(index), { title: `${entry.title} #${index + 1}`, source, tab });
}
