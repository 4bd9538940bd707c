// The review of a line, which is searched once and then stored.

import { run } from "#app/engine.js";
import { keepReview, keptReview } from "#app/review_store.js";

/** @typedef {{ lineKey: string, milliseconds: number, skipped: number }} Terms */

/** @param {Terms} terms */
export function reviewKey({ lineKey, milliseconds, skipped }) {
  return `${milliseconds} ${lineKey}${skipped ? ` after ${skipped}` : ""}`;
}

/**
 * @param {Terms} terms
 * @param {string} sgf
 * @param {AbortSignal} signal
 * @param {(moves: Finding[]) => void} [hear] Is told the moves that are done so far.
 */
export async function review(terms, sgf, signal, hear) {
  const [key, { milliseconds, skipped }] = [reviewKey(terms), terms];
  const kept = await keptReview(key);
  if (kept) return kept;
  /** @type {Finding[]} */
  let done = [];
  // The last move comes first, and a replaced worker starts there again.
  const add = (/** @type {Finding} */ move) => {
    done = [move, ...done.filter(({ number }) => number > move.number)];
    hear?.(done);
  };
  const moves = await run("review", { sgf, skipped, milliseconds }, signal, add);
  keepReview(key, moves);
  return moves;
}
