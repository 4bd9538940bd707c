// The live search of the position on the board.

import { run } from "#app/engine.js";
import { isOpen, positionKey } from "#app/position.js";
import { change, settings } from "#app/settings.js";
import { view } from "#app/work.js";
import { toggle } from "#view/controls.js";
import { h } from "#view/dom.js";
import { balance, candidateMarkers, candidateRows } from "#view/lines.js";
import { previewed } from "#view/stage.js";
import { t } from "#view/words.js";

// Someone who steps through a game leaves each position soon, so a search starts as short slices that need no
// stopping. The table carries each slice's work to the next.
const SLICE_MILLISECONDS = 110;
const SLICES = 16;

/** @type {{ key: string, found?: Analysis, latest?: Analysis, isDone?: boolean }} */
let state = { key: "" };

function current() {
  const key = `${positionKey()} ${settings.candidates} ${settings.analysisSeconds}`;
  if (state.key !== key) state = { key };
  // The lines hold still while one of them is stepped through.
  if (!previewed() || !state.found) state.found = state.latest;
  return state;
}

function candidates() {
  return (settings.isAnalysing && current().found?.candidates) || [];
}

/** @returns {Task | null} */
export function analysisTask() {
  const [mine, { position }] = [current(), view];
  // Each slice counts its depths from 1 again.
  const hear = (/** @type {Analysis} */ news) => {
    if (news.is_proven || news.depth >= (mine.latest?.depth ?? 0)) mine.latest = news;
  };
  const start = async (/** @type {AbortSignal} */ signal) => {
    for (const milliseconds of [...Array(SLICES).fill(SLICE_MILLISECONDS), 1000 * settings.analysisSeconds]) {
      const result = await run("analyse", { position, lines: settings.candidates, milliseconds }, signal, hear);
      hear(result);
      if (result.is_proven) break;
    }
    mine.isDone = true;
  };
  return settings.isAnalysing && isOpen() && !mine.isDone ? { key: `analyse ${mine.key}`, start } : null;
}

export function analysisMarkers() {
  return candidateMarkers(candidates());
}

export function switchAnalysis() {
  change({ isAnalysing: !settings.isAnalysing });
}

export function analysisView() {
  const [{ found, isDone }, { to_move }] = [current(), view.position];
  const rate = candidates()[0]?.win_rate;
  const blacks = rate === undefined ? null : to_move === "black" ? rate : 1 - rate;
  const final = view.outcome && (view.outcome.winner ? Number(view.outcome.winner === "black") : 0.5);
  const depth = settings.isAnalysing && found && t(`depth ${found.depth}`, `深度 ${found.depth}`);
  const isBusy = settings.isAnalysing && isOpen() && !isDone;
  return [
    h(
      "div",
      { class: "spread" },
      toggle(t("Analysis", "实时分析"), settings.isAnalysing, switchAnalysis),
      h("span", { class: `note ${isBusy ? "busy" : ""}` }, depth),
    ),
    settings.isAnalysing && balance(final ?? blacks),
    settings.isAnalysing &&
      h("div", { class: "reserved", style: `--rows: ${settings.candidates}` }, candidateRows(candidates(), to_move)),
  ];
}
