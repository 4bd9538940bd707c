// The files that are open beside the work: a collection, a book and a proof. Each outlasts a reload of this tab.

import { read } from "#app/shelf.js";
import { ofThisTab } from "#app/storage.js";

/** @typedef {"collection" | "book" | "proof"} Role */

/**
 * @param {Role} role
 * @param {FileEntry | null} entry None when it is closed.
 */
export function noteOpenFile(role, entry) {
  const [, keep] = ofThisTab(`guzhi-${role}`, "");
  keep(entry?.id ?? "");
}

/**
 * Opens the file that had the role before the reload, or else the one with the id `otherwise`. A file that fails is not
 * tried again.
 * @param {Role} role
 * @param {(file: StoredFile) => void} open
 */
export async function resumeFile(role, open, otherwise = "") {
  const id = ofThisTab(`guzhi-${role}`, "")[0] || otherwise;
  try {
    if (id) open(/** @type {StoredFile} */ (await read(id)));
  } catch (error) {
    noteOpenFile(role, null);
    throw error;
  }
}
