// The stored reviews. A review belongs to a line of moves, in whichever work or file.

import { changeStores, readItem } from "#app/storage.js";

/** About 30 MB, if a game has 40 moves. */
export const MOST_REVIEWS = 5000;

/**
 * Stores a review, and drops the oldest ones beyond the limit.
 * @param {string} key
 * @param {Finding[]} moves
 */
export async function keepReview(key, moves) {
  await changeStores((_, contents) => {
    const findings = moves.map(({ number, win_rate, best }) => ({ number, win_rate, best }));
    contents.put(findings, ["review", key]);
    // These keys sort by age, so that no review is read to find the oldest.
    contents.put(key, ["reviewed", Date.now(), key]);
  });
  await changeStores((_, contents) => dropOldest(contents), { reads: true });
}

/** @param {IDBObjectStore} contents */
function dropOldest(contents) {
  const byAge = IDBKeyRange.bound(["reviewed", 0], ["reviewed", Infinity]);
  const count = contents.count(byAge);
  count.onsuccess = () => {
    if (count.result <= MOST_REVIEWS) return;
    const oldest = contents.getAllKeys(byAge, count.result - MOST_REVIEWS);
    oldest.onsuccess = () => {
      for (const mark of /** @type {[string, number, string][]} */ (oldest.result)) {
        contents.delete(["review", mark[2]]);
        contents.delete(mark);
      }
    };
  };
}

/**
 * @param {string} key
 * @returns {Promise<Finding[] | undefined>}
 */
export function keptReview(key) {
  return readItem("contents", ["review", key]);
}
