// A reviewed game: the verdict on the move on the board, each player's record, the graph, the errors and every move.

import { commentText } from "#view/comments.js";
import { button, card, column, dot, help, note, table } from "#view/controls.js";
import { follow, h } from "#view/dom.js";
import { blacksRate, graph } from "#view/graph.js";
import { lineSteps, outlook } from "#view/lines.js";
import { colourName, counted, moveName, other, percent, t } from "#view/words.js";

/** A smaller loss is within the noise of a search. */
const NOTICEABLE = 0.01;
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const MOVES_A_ROW = 5;

/** @param {Verdict} move */
export function betterMove({ loss, best }) {
  return loss >= NOTICEABLE ? best.line[0] : undefined;
}

/** @param {Verdict} move */
function gradeName({ mark, grade }) {
  const names = { inaccuracy: t("Inaccuracy", "缓手"), mistake: t("Mistake", "失误"), blunder: t("Blunder", "败着") };
  return mark === "missed win" ? t("Missed win", "漏杀") : grade && names[grade];
}

/** @param {Verdict} move */
export function badge(move) {
  return move.grade && h("span", { class: `badge ${move.grade}` }, gradeName(move));
}

/**
 * @param {Verdict | undefined} move
 * @returns {Marker[]}
 */
export function verdictMarkers(move) {
  const cell = move && betterMove(move);
  /** @type {Marker[]} */
  const markers = cell ? [{ cell, kind: "ring", spoken: t("better move", "更好的着法") }] : [];
  if (move?.grade && move.played !== "pass")
    markers.push({ cell: move.played, kind: "mistake", text: SIGNS[move.grade], spoken: gradeName(move) ?? "" });
  return markers;
}

/**
 * @param {ReviewView} review
 * @param {{ above?: Content, below?: Content }} extras
 */
export function reviewCards(review, { above, below }) {
  return [column(above, verdict(review), summary(review)), column(errors(review), everyMove(review), below)];
}

/** @param {Verdict} move */
export function moveTitle({ number, colour, played }) {
  return [dot(colour), `${number}. ${moveName(played)}`];
}

/** @param {ReviewView} review */
function verdict({ moves, at, show, go, onRetry }) {
  const [move, next] = [at, at + 1].map((wanted) => moves.find(({ number }) => number === wanted));
  const following = moves.find(({ number, grade }) => grade && number > at) ?? moves.find(({ grade }) => grade);
  const onward =
    following &&
    following !== move &&
    button(following.number > at ? t("Next error", "下一个问题手") : t("First error", "第一个问题手"), () =>
      go(following.number),
    );
  /** @type {(heading: Content, ...content: Content[]) => Tag} */
  const frame = (heading, ...content) =>
    card(
      t("This move", "这一手"),
      h("div", { class: "verdict", "aria-live": "polite" }, h("div", { class: "spread" }, heading, onward), content),
    );
  if (!move) return frame(note(t("Step through the game, or click the graph.", "逐手查看，或点击曲线。")));

  const { colour, played, best, dealt, comment, win_rate, grade } = move;
  const [who, isWorse] = [colourName(colour), betterMove(move)];
  const [before, after] = [percent(best.win_rate), percent(win_rate)];
  const remark = () => {
    if (dealt) return t("This stone was set, and is no player's error.", "这一手是摆定的开局，不计入任何一方。");
    if (isWorse)
      return t(`${who}'s win rate falls from ${before} to ${after}.`, `${who}胜率从 ${before} 降到 ${after}。`);
    if ((best.mate ?? 0) < 0)
      return t(`${who} was lost already, whatever it played.`, `${who}此前已是败局，怎么下都一样。`);
    const praise = played === best.line[0] ? t("The best move.", "最佳着法。") : t("A sound move.", "正常着法。");
    return praise + t(` ${who}'s win rate is ${after}.`, `${who}胜率 ${after}。`);
  };
  /** @type {(label: string, kind: string, move: Verdict) => Tag} */
  const line = (label, kind, { number, colour, best }) =>
    h(
      "div",
      { class: `labelled ${kind}` },
      h("span", { class: "note" }, label, h("b", {}, dot(colour), outlook(best))),
      lineSteps(colour, best, (line, count) => show(number, line, count), MOVES_A_ROW),
    );
  return frame(
    h("p", {}, h("b", {}, moveTitle(move)), " ", badge(move)),
    h(
      "div",
      { class: "spread" },
      h("p", {}, remark()),
      grade && onRetry && button(t("Retry", "重下"), () => onRetry([move])),
    ),
    isWorse && line(t("Better", "更好的下法"), "better", move),
    grade && next?.colour === other(colour) && !next.set_up && line(t("Refutation", "对方的惩罚"), "refutation", next),
    comment && h("p", { class: "comment" }, commentText(comment)),
  );
}

/** @param {ReviewView} review */
function summary(review) {
  const { moves, players, facts, onRetry, isUnfinished } = review;
  const player = (/** @type {Colour} */ colour, /** @type {number} */ index) => {
    const own = moves.filter((move) => move.colour === colour);
    const [accuracies, wrong] = [own.flatMap(({ accuracy }) => accuracy ?? []), own.filter(({ grade }) => grade)];
    const accuracy = accuracies.reduce((sum, one) => sum + one, 0) / accuracies.length;
    /** @type {(grade: Grade, chinese: string) => Tag} */
    const tally = (grade, chinese) => {
      const count = own.filter((move) => move.grade === grade).length;
      return h("li", { class: count ? grade : "note" }, counted(count, grade, chinese));
    };
    const name = players[index] || colourName(colour);
    return h(
      "div",
      { class: "player", role: "group", "aria-label": colourName(colour) },
      h("h2", { class: "excerpt", title: name }, dot(colour), name),
      h(
        "p",
        {},
        h("b", { class: "figure" }, accuracies.length && !isUnfinished ? `${Math.round(100 * accuracy)}%` : "–"),
        t(" accuracy", " 准确率"),
      ),
      h("ul", {}, tally("inaccuracy", "次缓手"), tally("mistake", "次失误"), tally("blunder", "次败着")),
      onRetry &&
        button(t("Retry the errors", "重下问题手"), () => onRetry(wrong), { kind: "primary", disabled: !wrong.length }),
    );
  };
  return card(
    t("The game", "对局"),
    note(facts.filter(Boolean).join(" · ")),
    h("div", { class: "players" }, player("black", 0), player("white", 1)),
    h("h2", {}, t("Black's win rate", "黑方胜率")),
    graph(review),
    help(
      t("What do the figures mean?", "这些数字是什么意思？"),
      t(
        "A win rate is the share of the points that Guzhi expects, with a draw as a half. An inaccuracy gives away 10 points of it, a mistake 20, and a blunder 35. A missed win lets a proven win go, and is at least a mistake.",
        "胜率是 Guzhi 预期的得分率，和棋算一半。损失 10 个百分点是缓手，20 个是失误，35 个是败着。放过已证明的胜局是漏杀，至少算失误。",
      ),
      t(
        "A move's accuracy is 100% if nothing was better, and halves with every 15 points that it gives away. A player's is the mean, without the moves that were set or made with under 5% left.",
        "一手棋没有损失时准确率为 100%，每损失 15 个百分点减半。棋手的准确率是各手的平均值，不计摆定的开局和胜率已不足 5% 时的着法。",
      ),
    ),
  );
}

/** @param {ReviewView} review */
function errors({ moves, at, go, isUnfinished }) {
  const graded = moves.filter(({ grade }) => grade);
  const row = (/** @type {Verdict} */ move) =>
    h(
      "li",
      {},
      h(
        "button",
        { type: "button", class: "row", "aria-current": move.number === at, onclick: () => go(move.number) },
        h("b", {}, moveTitle(move)),
        badge(move),
        h("span", { class: "note" }, `−${percent(move.loss)}`),
      ),
    );
  const heading = t("Errors", "问题手");
  const none = isUnfinished
    ? "…"
    : t("No move gave away 10 points or missed a win.", "没有损失 10 个百分点以上的着法，也没有漏杀。");
  return card(
    heading,
    h("h2", {}, heading),
    graded.length ? h("ul", { class: "rows mistakes" }, graded.map(row)) : note(none),
  );
}

/** @param {ReviewView} review */
function everyMove({ moves, at, go }) {
  const titles = [t("Move", "着法"), t("Black's win rate", "黑方胜率"), t("Loss", "损失"), t("Better", "更好")];
  const row = (/** @type {Verdict} */ move) =>
    h(
      "tr",
      { class: move.grade, "aria-current": move.number === at, onclick: () => go(move.number) },
      h("th", { scope: "row" }, moveTitle(move), move.grade && ` ${SIGNS[move.grade]}`),
      h("td", {}, percent(blacksRate(move))),
      h("td", {}, move.dealt ? t("set", "摆定") : betterMove(move) && percent(move.loss)),
      h("td", {}, betterMove(move)),
    );
  const list = table("verdicts", titles, moves.map(row));
  return card(t("Every move", "全部着法"), h("div", { class: "scroll", ref: follow(`${at}/${moves.length}`) }, list));
}
