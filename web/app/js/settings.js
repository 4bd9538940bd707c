// How the user likes to play and to analyse.

import { remembered } from "#view/preferences.js";

export const [settings, change] = remembered("guzhi-settings", {
  rule: "freestyle",
  /** Until the user picks a rule, an opening rule brings its usual one. */
  hasChosenRule: /** @type {boolean} */ (false),
  size: "15x15",
  /** An opening rule, or nothing. */
  opening: "",
  colour: /** @type {Colour} */ ("black"),
  /** `article`, or the number of a level. */
  opponent: "3",
  moveSeconds: 1,
  isAnalysing: /** @type {boolean} */ (true),
  candidates: 5,
  analysisSeconds: 30,
  reviewMilliseconds: 300,
  /** On a small screen a finger easily misses its cell. */
  confirmsMoves: /** @type {boolean} */ (false),
});
