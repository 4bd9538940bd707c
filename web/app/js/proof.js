// A certificate beside the record. Nothing of it is shown or played until the worker has checked it.

import { run } from "#app/engine.js";
import { startGame } from "#app/new_game.js";
import { noteOpenFile } from "#app/open_files.js";
import { amend } from "#app/shelf.js";
import { apply, desk, replaceWork, setTab, view } from "#app/work.js";
import { other } from "#view/words.js";
import { OpenProof } from "#wasm";

/**
 * @typedef {object} Proof
 * @property {FileEntry} entry
 * @property {Uint8Array} bytes
 * @property {OpenProof} certificate
 * @property {Colour} winner
 * @property {[number, number]} progress The nodes that are checked, and all of them.
 * @property {Flaw | null} flaw
 */

/** @type {Proof | null} */
export let proof = null;

/**
 * Nothing changes unless it can be read.
 * @param {StoredFile} file
 */
export function openProof({ entry, contents }) {
  if (proof?.entry.id === entry.id) return;
  const certificate = new OpenProof(contents);
  closeProof();
  const winner = /** @type {Colour} */ (certificate.winner());
  proof = { entry, bytes: contents, certificate, winner, progress: [0, 1], flaw: null };
  noteOpenFile("proof", entry);
}

export function closeProof() {
  proof?.certificate.free();
  proof = null;
  noteOpenFile("proof", null);
}

/** @returns {Task | null} */
export function proofTask() {
  const mine = proof;
  if (!mine || mine.entry.isChecked || mine.flaw) return null;
  const start = async (/** @type {AbortSignal} */ signal) => {
    mine.flaw = (await run("verify", { file: mine.bytes }, signal, (progress) => (mine.progress = progress))).flaw;
    if (!mine.flaw) amend(mine.entry, { isChecked: true });
  };
  return { key: `verify ${mine.entry.id}`, start };
}

/**
 * @param {boolean} isForGame Whether it is about the game's last move, and not the shown position.
 * @returns {{ strategy: Strategy | null, last_depth: number | null } | null}
 */
function lookUp(isForGame) {
  return proof && JSON.parse(proof.certificate.look_up(desk, isForGame));
}

/** What a checked proof says of the shown position, or of the game's. */
export function strategy({ isForGame = false } = {}) {
  return (proof?.entry.isChecked && lookUp(isForGame)?.strategy) || null;
}

function showStart() {
  if (proof) replaceWork(proof.certificate.desk(), { title: proof.entry.title });
}

/** Puts the proof's own position on the board, unless it reaches the one that is there. */
export function fitBoardToProof() {
  if (!lookUp(false)?.strategy) showStart();
}

/** Goes back to the last move of the line that keeps to the proof. */
export function returnToProof() {
  const depth = lookUp(false)?.last_depth ?? null;
  if (depth === null) showStart();
  else apply({ do: "go", depth });
}

/** @param {Flaw} flaw */
export function showFlaw({ moves }) {
  showStart();
  if (moves.length) apply({ do: "show", from: null, colour: view.position.to_move, cells: moves, count: moves.length });
}

/** The person takes the losing side, in the shown position or from the proof's start. */
export function playAgainstProof({ isFromStart = false } = {}) {
  if (!proof) return;
  if (isFromStart) showStart();
  startGame(other(proof.winner), { opening: "", opponent: "proof" });
  setTab("play");
}
