// This tab's steps to undo and to redo. A step names a stored version, so the history is small and outlasts a reload.

import { ofThisTab } from "#app/storage.js";

const MOST_STEPS = 500;

const [steps, keep] = ofThisTab("guzhi-history", {
  undo: /** @type {Step[]} */ ([]),
  redo: /** @type {Step[]} */ ([]),
});

/** @param {Step} wayBack */
export function addStep(wayBack) {
  Object.assign(steps, { undo: [...steps.undo, wayBack].slice(-MOST_STEPS), redo: [] });
  keep(steps);
}

/** @param {"undo" | "redo"} direction */
export function nextStep(direction) {
  return steps[direction].at(-1);
}

/**
 * @param {"undo" | "redo"} direction
 * @param {Step | null} wayBack None if the step could not be taken.
 */
export function finishStep(direction, wayBack) {
  steps[direction].pop();
  if (wayBack) steps[direction === "undo" ? "redo" : "undo"].push(wayBack);
  keep(steps);
}
