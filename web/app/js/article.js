// The tab that shows the position as the article's method sees it.

import { run } from "#app/engine.js";
import { isOpen, playInTree, positionKey, stageWith, stateText } from "#app/position.js";
import { view } from "#app/work.js";
import { button, card, column, dot, help, note, segments, table } from "#view/controls.js";
import { h } from "#view/dom.js";
import { cellAt, coordinates, layout } from "#view/layout.js";
import { t } from "#view/words.js";

const ARTICLE = "https://my.oschina.net/swchenyuzhe/blog/261128";

/** @type {{ key: string, lesson?: Lesson, chosen?: Cell }} */
let state = { key: "" };
/** @type {"score" | "value"} */
let measure = "score";

function current() {
  if (state.key !== positionKey()) state = { key: positionKey() };
  return state;
}

/** The move that was clicked, or else the article's own. */
function chosenMove() {
  const { lesson, chosen } = current();
  return lesson?.moves.find(({ stone }) => stone.cell === (chosen ?? lesson.choice));
}

/** @returns {Task | null} */
function task() {
  const [mine, { position }] = [current(), view];
  const start = async (/** @type {AbortSignal} */ signal) => {
    mine.lesson = await run("explain", { position }, signal);
  };
  return isOpen() && !mine.lesson ? { key: `explain ${mine.key}`, start } : null;
}

/** @param {Cell} cell */
function click(cell) {
  const mine = current();
  if (mine.chosen === cell) playInTree(cell);
  else if (mine.lesson?.moves.some(({ stone }) => stone.cell === cell)) mine.chosen = cell;
}

/**
 * Scores grow fivefold with each stone, so the colours follow a root of them. Most cells lie at the median or below,
 * and get no tile.
 * @param {ExplainedMove[]} moves
 */
function heat(moves) {
  const figure = (/** @type {ExplainedMove} */ move) => (measure === "score" ? move.stone.score : move.value);
  const sorted = moves.map(figure).sort((one, other) => one - other);
  const [median, most] = [sorted[sorted.length >> 1] ?? 0, sorted.at(-1) ?? 0];
  const level = (/** @type {number} */ number) => (number > median ? ((number - median) / (most - median)) ** 0.45 : 0);
  return moves.map((move) => ({ cell: move.stone.cell, level: level(figure(move)), text: String(figure(move)) }));
}

/** @returns {Stage} */
function stage() {
  const move = chosenMove();
  /** @type {(stone: ScoredStone | null | undefined, text: string, spoken: string) => Marker[]} */
  const ghost = (stone, text, spoken) =>
    stone ? [{ cell: stone.cell, kind: "ghost", colour: stone.colour, text, spoken }] : [];
  const markers = [
    ...ghost(move?.stone, "A", t("chosen", "选中")),
    ...ghost(move?.best_reply, "B", t("best reply", "最佳应手")),
  ];
  const shown = stageWith(markers);
  const scene = { ...shown.scene, heat: heat(current().lesson?.moves ?? []), star: move?.stone.cell };
  return { ...shown, scene, hand: null, onCell: click, takesTwoTaps: true };
}

/**
 * One line through a stone: the way that it runs on the screen, and its nine cells.
 * @param {ScoredStone} stone
 * @param {[number, number]} direction
 * @param {Stone[]} stones
 */
function strip({ cell }, [dx, dy], stones) {
  const [[x, y], { width, height }] = [coordinates(cell), view.position];
  const { locate } = layout(view.position);
  const [[x0, y0], [x1, y1]] = [locate(cellAt(1, 1)), locate(cellAt(1 + dx, 1 + dy))];
  const [across, down] = [x1 - x0, y1 - y0];
  const name = !down
    ? t("Row", "横")
    : !across
      ? t("Column", "竖")
      : across === down
        ? t("Diagonal \\", "斜 \\")
        : t("Diagonal /", "斜 /");
  const cells = Array.from({ length: 9 }, (_, index) => {
    const steps = (index - 4) * (across || down);
    const [column, row] = [x + steps * dx, y + steps * dy];
    const isOnBoard = column >= 0 && column < width && row >= 0 && row < height;
    const colour = isOnBoard && stones.find((stone) => stone.cell === cellAt(column, row))?.colour;
    return h("i", { class: `${isOnBoard ? colour || "empty" : ""} ${steps ? "" : "middle"}` });
  });
  return [h("th", { scope: "row" }, name), h("td", {}, h("span", { class: "strip", "aria-hidden": true }, cells))];
}

/**
 * @param {string} label
 * @param {ScoredStone} stone
 * @param {Stone[]} stones
 */
function runsTable(label, stone, stones) {
  const ends = [t("dead", "两端死"), t("half open", "一端活"), t("open", "两端活")];
  const rows = stone.runs.map((run) =>
    h(
      "tr",
      {},
      strip(stone, run.direction, stones),
      h(
        "td",
        { class: "note" },
        t(`${run.stones}, ${ends[run.open_ends]}`, `${run.stones} 子，${ends[run.open_ends]}`),
      ),
      h("td", {}, run.score),
    ),
  );
  const caption = h(
    "caption",
    {},
    h(
      "div",
      { class: "spread" },
      h("span", {}, dot(stone.colour), `${label} ${stone.cell}`),
      h("span", {}, stone.score),
    ),
  );
  return h("table", { class: "runs" }, caption, h("tbody", {}, rows));
}

/**
 * @param {ExplainedMove} move
 * @param {Lesson} lesson
 */
function fate({ stone: { cell, score }, trial }, { choice }) {
  switch (trial?.end) {
    case "five":
      return t("It makes five, and is played at once.", "这一手成五，立即落子。");
    case "best so far":
      return cell === choice
        ? t("No cut: it is the best move, and the article plays it.", "没有剪枝：这是最佳着法，文章的算法会下在这里。")
        : t(
            "No cut: it was the best so far, until a later move beat it.",
            "没有剪枝：它一度是最佳着法，后来被别的着法超过。",
          );
    case "first cut":
      return t(
        `First cut: its score of ${score} cannot beat the best value so far, ${trial.bound}, so no reply is looked at.`,
        `第一种剪枝：${score} 分不可能超过目前的最佳价值 ${trial.bound}，不必再看应手。`,
      );
    case "second cut":
      return t(
        `Second cut: the search need not find the best reply. Already ${trial.reply}, with ${trial.reply_score}, leaves this move no better than the best value so far, ${trial.bound}.`,
        `第二种剪枝：搜索不必找出最佳应手。仅 ${trial.reply}（${trial.reply_score} 分）就已使这一手不可能超过目前的最佳价值 ${trial.bound}。`,
      );
    default:
      return t(
        "It is never tried: a five is played at once, and a first move keeps to nine cells at the centre.",
        "这一手不会被尝试：能成五就立即成五，第一手只在中央的九个点中选择。",
      );
  }
}

/** @param {number[][]} scores By the stones of a run, and then by its open ends. */
function scoreTable(scores) {
  const titles = [t("Stones", "连子数"), t("Open", "两端活"), t("Half open", "一端活"), t("Dead", "两端死")];
  const row = (/** @type {number[]} */ byEnds, /** @type {number} */ index) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, index + 1),
      [...byEnds].reverse().map((score) => h("td", {}, score)),
    );
  return table("", titles, scores.map(row));
}

/** @param {Lesson | undefined} lesson */
function method(lesson) {
  const link = h("a", { href: ARTICLE, target: "_blank", rel: "noreferrer", lang: "zh-Hans" }, "五子棋思路");
  return help(
    t("How does it work?", "它是怎么算的？"),
    t(
      "1. A new stone lies on four lines. On each, the unbroken run through it scores by this table, and an end is open if the next cell is empty. The stone's score is the sum.",
      "1. 新落的棋子位于四条线上。每条线上经过它的连子按下表得分，一端的下一个点为空即为“活”。四条线的得分之和就是这一手的分数。",
    ),
    lesson && scoreTable(lesson.table),
    t(
      "2. The opponent's best reply is scored in the same way. A move's value is its score less that reply's, so blocking counts too. The move with the highest value is played.",
      "2. 对方的最佳应手用同样的方法打分。一手棋的价值是它的分数减去应手的分数，所以防守也有价值。价值最高的一手就是要下的。",
    ),
    t(
      "3. Two cuts save work and change nothing: a move is dropped once its score, or its score less any one reply's, cannot beat the best value so far.",
      "3. 两种剪枝只省时间，不改变结果：只要一手棋的分数，或它减去任一应手之后，已不可能超过目前的最佳价值，就不再往下算。",
    ),
    note(
      t("The method is from swchenyuzhe's article ", "算法出自 swchenyuzhe 的文章"),
      link,
      t(". To play against it, choose it as the opponent.", "。在“对弈”中选它作对手，就能和它下棋。"),
    ),
  );
}

function panel() {
  const [{ lesson }, move] = [current(), chosenMove()];
  /** @type {[typeof measure, string][]} */
  const measures = [
    ["score", t("Score", "分数")],
    ["value", t("Value, less the reply", "价值（减去应手）")],
  ];
  const intro = card(
    t("The method", "算法"),
    segments(t("The heat map shows", "热力图显示"), measure, measures, (chosen) => (measure = chosen)),
    note(
      isOpen()
        ? t(
            "The simple method that Guzhi grew from, with all its sums. Click a cell to see them, and again to play it. Only cells above the ordinary have a tile.",
            "Guzhi 最初的简单算法，每一步算式都在这里。点击空位查看，再点一次即可落子。只有高于一般水平的点才有色块。",
          )
        : stateText(),
    ),
    method(lesson),
  );
  if (!lesson || !move) return column(intro);
  const { stone, best_reply, value } = move;
  const stones = [...view.position.stones, stone];
  const cuts = (/** @type {ArticleTrial["end"]} */ end) =>
    lesson.moves.filter(({ trial }) => trial?.end === end).length;
  const [first, second] = [cuts("first cut"), cuts("second cut")];
  return column(
    intro,
    card(
      t("The chosen cell", "选中的点"),
      runsTable(t("A: the move", "A：着法"), stone, stones),
      best_reply &&
        runsTable(t("B: the opponent's best reply", "B：对方的最佳应手"), best_reply, [...stones, best_reply]),
      h(
        "div",
        { role: "status", class: "answer" },
        h(
          "p",
          { class: "sum" },
          `${t("Value", "价值")} = A − B = ${stone.score} − ${best_reply?.score ?? 0} = ${value}`,
        ),
        h("p", { class: "fate" }, fate(move, lesson)),
      ),
      button(t(`Play ${stone.cell}`, `下在 ${stone.cell}`), () => playInTree(stone.cell), { kind: "primary" }),
      note(
        t(
          `The article plays ${lesson.choice}. The first cut ended ${first} moves, and the second ${second}.`,
          `文章的算法选择 ${lesson.choice}。第一种剪枝终止了 ${first} 个着法，第二种 ${second} 个。`,
        ),
      ),
    ),
  );
}

/** @type {Tab} */
export const article = { name: () => t("Scoring", "算法"), task, stage, panel };
