// The engine's lines: as rows to step through, and as discs on the board.

import { dot } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, moveName, other, percent, t } from "#view/words.js";

/** A candidate within this much win rate of the best is drawn as good. */
const NEARLY_BEST = 0.1;
/** So many moves fit a row on the narrowest screen. */
const MOVES_A_ROW = 6;

/**
 * @param {Line} line
 * @returns {{ played: Cell, colour: Colour }[]}
 */
export function movesOf({ colour, cells }) {
  return cells.map((played, index) => ({ played, colour: index % 2 ? other(colour) : colour }));
}

/**
 * @param {{ played: Cell | "pass", colour: Colour }[]} moves
 * @param {(count: number) => void} show
 * @param {{ current?: number, most?: number, isUnfinished?: boolean }} [look] `isUnfinished` if it ends before its five.
 */
export function steps(moves, show, { current, most = Infinity, isUnfinished } = {}) {
  const step = (/** @type {typeof moves[0]} */ { played, colour }, /** @type {number} */ index) => {
    // The arrow keys go on from the first, so Tab need not visit the rest.
    const [tabindex, onclick] = [index ? -1 : 0, () => show(index + 1)];
    const attributes = { type: "button", class: `step ${colour}`, "aria-current": index + 1 === current };
    return h("button", { ...attributes, tabindex, onclick }, moveName(played));
  };
  const [whole, unknown] = [t("The whole line", "完整变化"), t("The rest is not known", "后续着法未知")];
  const rest = () =>
    moves.length > most
      ? h(
          "button",
          { type: "button", class: "more", title: whole, "aria-label": whole, onclick: () => show(moves.length) },
          "…",
        )
      : isUnfinished && h("span", { class: "more", title: unknown }, "…");
  return h("div", { class: "steps" }, moves.slice(0, most).map(step), rest());
}

/**
 * @param {Colour} colour
 * @param {{ line: Cell[], mate: number | null }} found
 * @param {ShowLine} show
 * @param {number} [most]
 */
export function lineSteps(colour, { line: cells, mate }, show, most) {
  const isUnfinished = cells.length < (mate ?? 0);
  return steps(movesOf({ colour, cells }), (count) => show({ colour, cells }, count), { most, isUnfinished });
}

/**
 * A line as small numbered stones, which leave the position as it is.
 * @param {Line} line
 * @returns {Marker[]}
 */
export function planMarkers(line) {
  return movesOf(line).map(({ played, colour }, index) => {
    const spoken = t(`step ${index + 1} of the line`, `变化的第 ${index + 1} 手`);
    return { cell: played, kind: "plan", colour, text: String(index + 1), spoken };
  });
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
  if ((candidate.mate ?? 0) < 0) return "poor";
  if (!best || candidate === best) return "best";
  return best.win_rate - candidate.win_rate < NEARLY_BEST ? "good" : "poor";
}

/**
 * @param {ScoredLine[]} candidates
 * @param {Colour} colour
 * @param {ShowLine} show
 * @param {(first: Cell | undefined) => void} [point] Is told which row's figure the mouse is on.
 */
export function candidateRows(candidates, colour, show, point) {
  const row = (/** @type {ScoredLine} */ candidate) => {
    const cells = candidate.line;
    const rate = h(
      "span",
      {
        class: `rate ${grade(candidate, candidates)}`,
        title: candidate.score,
        onpointerenter: (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && point?.(cells[0]),
        onpointerleave: () => point?.(undefined),
        onclick: () => show({ colour, cells }, cells.length),
      },
      outlook(candidate),
    );
    return h("li", {}, rate, lineSteps(colour, candidate, show, MOVES_A_ROW));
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
      const text = proof || `${Math.min(99, Math.round(100 * win_rate))}%`;
      return {
        cell: line[0] ?? "",
        kind: grade(candidate, candidates),
        text,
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
 * @param {ShowLine} show
 */
export function solutionView(solution, isThreat, show) {
  const line = lineSteps(solution.attacker, solution, show);
  return h("div", { class: "answer" }, h("p", {}, solutionText(solution, isThreat)), line);
}
