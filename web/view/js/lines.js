// The engine's lines: as rows to step through, and as discs on the board.

import { dot } from "#view/controls.js";
import { h } from "#view/dom.js";
import { glimpseLine, previewed, showLine } from "#view/stage.js";
import { colourName, other, percent, t } from "#view/words.js";

/** A candidate within this much win rate of the best is drawn as good. */
const NEARLY_BEST = 0.1;

/**
 * @param {Line} line
 * @param {() => void} [prepare] Brings the position that the line starts from onto the board.
 */
export function steps(line, prepare) {
  const open = previewed();
  const count = open?.line.cells.join() === line.cells.join() ? open.count : 0;
  const step = (/** @type {Cell} */ cell, /** @type {number} */ index) => {
    const onclick = () => {
      prepare?.();
      showLine(line, index + 1);
    };
    const colour = index % 2 ? other(line.colour) : line.colour;
    // The arrow keys go on from the first, so Tab need not visit the rest.
    const tabindex = index ? -1 : 0;
    return h(
      "button",
      { type: "button", class: `step ${colour}`, "aria-current": index + 1 === count, tabindex, onclick },
      cell,
    );
  };
  return h("div", { class: "steps" }, line.cells.map(step));
}

/** @param {ScoredLine} line */
export function outlook({ mate, win_rate }) {
  if (mate === null) return percent(win_rate);
  return mate > 0 ? t(`Wins in ${mate}`, `${mate} 手胜`) : t(`Loses in ${-mate}`, `${-mate} 手负`);
}

/**
 * @param {ScoredLine} candidate
 * @param {ScoredLine[]} all
 */
function grade(candidate, [best]) {
  if (!best || candidate === best) return "best";
  return best.win_rate - candidate.win_rate < NEARLY_BEST ? "good" : "poor";
}

/**
 * @param {ScoredLine[]} candidates
 * @param {Colour} colour
 */
export function candidateRows(candidates, colour) {
  const row = (/** @type {ScoredLine} */ candidate) => {
    const line = { colour, cells: candidate.line };
    const rate = h(
      "span",
      {
        class: `rate ${grade(candidate, candidates)}`,
        title: candidate.score,
        onpointerenter: (/** @type {PointerEvent} */ event) => glimpseLine(event.pointerType === "mouse" ? line : null),
        onpointerleave: () => glimpseLine(null),
        onclick: () => showLine(line, line.cells.length),
      },
      outlook(candidate),
    );
    return h("li", {}, rate, steps(line));
  };
  return h("ol", { class: "candidates", "aria-label": t("Best moves", "最佳着法") }, candidates.map(row));
}

/**
 * A move that is proven to lose is left off the board, unless all are.
 * @param {ScoredLine[]} candidates
 * @returns {Marker[]}
 */
export function candidateMarkers(candidates) {
  return candidates
    .filter(({ mate }, index) => index === 0 || (mate ?? 0) >= 0)
    .map((candidate) => {
      const { line, mate, win_rate } = candidate;
      const proof = mate && (mate > 0 ? t(`W${mate}`, `胜${mate}`) : t(`L${-mate}`, `负${-mate}`));
      const text = proof || String(Math.min(99, Math.round(100 * win_rate)));
      return {
        cell: line[0] ?? "",
        kind: grade(candidate, candidates),
        text,
        unit: proof ? "" : "%",
        spoken: outlook(candidate),
      };
    });
}

/** @param {number | null} rate Black's. */
export function balance(rate) {
  const side = (/** @type {Colour} */ colour, /** @type {number} */ share) =>
    h("span", { title: colourName(colour) }, dot(colour), rate === null ? "–" : percent(share));
  const black = rate ?? 0.5;
  return h(
    "div",
    {
      class: "balance",
      role: "img",
      "aria-label": `${t("Black's win rate", "黑方胜率")} ${rate === null ? "" : percent(rate)}`,
    },
    side("black", black),
    h("div", {}, h("div", { style: `scale: ${black} 1` })),
    side("white", 1 - black),
  );
}

/**
 * @param {Solution} solution
 * @param {boolean} isThreat Whether it was found as if the side to move had passed.
 */
function solutionText({ attacker, kind, result, mate }, isThreat) {
  const [who, how, plies] = [colourName(attacker), kind.toUpperCase(), Math.abs(mate ?? 0)];
  if (result === "unknown")
    return t(`A forced win for ${who} was neither found nor ruled out.`, `未能确定${who}是否有杀棋。`);
  if (result === "win" && kind === "search")
    return isThreat
      ? t(`${who} threatens to win in ${plies}.`, `${who}威胁在 ${plies} 手内取胜。`)
      : t(`${who} wins in ${plies}.`, `${who}可在 ${plies} 手内取胜。`);
  if (result === "win")
    return isThreat
      ? t(`${who} threatens to win by ${how}.`, `${who}威胁以 ${how} 取胜。`)
      : t(`${who} wins by ${how}.`, `${who}有 ${how} 胜。`);
  if (mate !== null)
    return isThreat
      ? t(`${who} threatens no forced win.`, `${who}没有杀棋威胁。`)
      : t(`${who} loses in ${plies}, whatever it plays.`, `${who}无论怎么下，都会在 ${plies} 手内告负。`);
  const doubt = t(" A win by quieter moves was neither found nor ruled out.", "其他胜法尚未找到，也未排除。");
  return isThreat
    ? t(`${who} threatens no win by fours or threats.`, `${who}没有 VCF 或 VCT 的威胁。`) + doubt
    : t(`${who} has no win by fours or threats.`, `${who}没有 VCF 或 VCT。`) + doubt;
}

/**
 * @param {Solution} solution
 * @param {boolean} isThreat
 */
export function solutionView(solution, isThreat) {
  const line = steps({ colour: solution.attacker, cells: solution.line });
  return h("div", { class: "answer" }, h("p", {}, solutionText(solution, isThreat)), line);
}
