// The open collection: a file of several games, of which one may be on the desk.

import { noteOpenFile, resumeFile } from "#app/open_files.js";
import { entry as shown, replaceWork } from "#app/work.js";
import { Opened } from "#wasm";

/** @type {{ entry: FileEntry, games: Opened, serial: number } | null} `serial` tells two openings of one file apart. */
export let collection = null;

/** @param {StoredFile} file */
export function readGames({ entry, contents }) {
  return new Opened(contents, JSON.stringify(entry));
}

/**
 * @param {FileEntry} entry
 * @param {Opened} games
 */
export function setCollection(entry, games) {
  collection?.games.free();
  collection = { entry, games, serial: (collection?.serial ?? 0) + 1 };
  noteOpenFile("collection", entry);
}

/** Opens this tab's last collection, or else the one that the open game is from. */
export function resumeCollection() {
  const origin = shown.source?.isOneOfMany ? shown.source.file : "";
  return resumeFile("collection", (file) => setCollection(file.entry, readGames(file)), origin);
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
