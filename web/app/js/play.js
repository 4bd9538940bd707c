// The tab for a game against the engine.

import { hasFailed, run } from "#app/engine.js";
import {
  aim,
  cellOf,
  choices,
  deeds,
  guzhisLastActs,
  openingExplanation,
  openingLog,
  openingRuleNames,
  prompt,
} from "#app/opening.js";
import { isEmptyCell, isOpen, stageWith, stateText } from "#app/position.js";
import { change, settings } from "#app/settings.js";
import { newBoard, opponentField, opponentName, ruleExplanation, ruleField, setRule, sizeFields } from "#app/terms.js";
import { tell } from "#app/toast.js";
import { moveList } from "#app/tree.js";
import { apply, setTab, view, work } from "#app/work.js";
import { button, card, column, dot, help, note, segments, select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { layout } from "#view/drawing.js";
import { colourName, endingText, moveName, openingName, other, ruleNames, t } from "#view/words.js";
import { usual_rule } from "#wasm";

/** A reply that comes sooner hides the person's own move. */
const SHORTEST_TURN = 300;
const HINT_MILLISECONDS = 1000;

/** @type {{ key: string, acts: string[] | null } | null} */
let hint = null;
/** @type {{ key: string, cell: Cell } | null} The first of two taps. */
let touched = null;
/** The work from which another game is to be started, though it has one. */
let leftWork = 0;

function currentGame() {
  return leftWork === work.key ? null : view.game;
}

function turnKey() {
  return JSON.stringify([work.key, view.game?.position, view.game?.opening?.text, view.game?.opponent]);
}

function currentHint() {
  return hint?.key === turnKey() && canAct() ? hint : null;
}

function canAct() {
  const game = currentGame();
  return Boolean(game?.is_humans_turn && !game.result);
}

/** @returns {Task | null} */
function task() {
  const [game, asked] = [currentGame(), currentHint()];
  if (!game || game.result) return null;
  const { position, opponent } = game;
  const opening = game.opening?.step ? game.opening.text : null;
  if (game.is_humans_turn) {
    const job = { position, opening, opponent: "10", seed: 0, milliseconds: HINT_MILLISECONDS };
    const start = async (/** @type {AbortSignal} */ signal) => {
      if (asked) asked.acts = (await run("turn", job, signal)).acts;
    };
    return asked && !asked.acts ? { key: `hint ${asked.key}`, start } : null;
  }
  const start = async (/** @type {AbortSignal} */ signal) => {
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_TURN));
    const seed = 1 + Math.floor(Math.random() * 2 ** 32);
    const milliseconds = opponent === "10" ? 1000 * settings.moveSeconds : 1000;
    const { acts } = await run("turn", { position, opening, opponent, seed, milliseconds }, signal);
    await pause;
    if (!signal.aborted) apply({ do: "reply", acts }, { joinsLastStep: true });
  };
  return { key: `turn ${turnKey()}`, start };
}

/** @param {Colour} colour */
function startGame(colour, opening = settings.opening) {
  const now = new Date();
  const date = new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
  leftWork = 0;
  return apply({ do: "start", colour, opponent: settings.opponent, opening: opening || null, date });
}

/** @param {GameView} game */
function rematch({ position, first_colour, opening }) {
  newBoard(`${position.width}x${position.height}`, position.rule);
  startGame(other(first_colour), opening?.rule ?? "");
}

/** @param {Cell} cell */
function click(cell) {
  const isStart = !currentGame();
  if (isStart && !isEmptyCell(cell)) return;
  if (isStart && !(startGame(view.is_empty ? settings.colour : view.position.to_move) && canAct())) return;
  if (!view.game?.is_at_tip) return void apply({ do: "resume" });
  const isPlayable = canAct() && isEmptyCell(cell) && view.fouls.every(([foul]) => foul !== cell);
  const isFirstTap = settings.confirmsMoves && isPlayable && tapped() !== cell;
  touched = isFirstTap ? { key: turnKey(), cell } : null;
  if (!isFirstTap) apply({ do: "act", act: cell }, { joinsLastStep: isStart });
}

function tapped() {
  return touched?.key === turnKey() && view.game?.is_at_tip ? touched.cell : null;
}

function takeBack() {
  if (currentGame()?.can_take_back) apply({ do: "take_back" });
}

function askForHint() {
  if (!canAct()) return;
  apply({ do: "resume" });
  hint = { key: turnKey(), acts: null };
}

function review() {
  apply({ do: "resume" });
  setTab("review");
}

/** @returns {Stage} */
function stage() {
  const [game, { position }, first] = [currentGame(), view, tapped()];
  const step = game?.is_at_tip ? game.opening?.step : null;
  const offers = step ? (game?.opening?.offers ?? []) : [];
  const hinted = game?.is_at_tip ? (currentHint()?.acts ?? []).flatMap((act) => cellOf(act) ?? []) : [];
  /** @type {Marker[]} */
  const markers = offers.map((cell, index) => {
    return { cell, kind: "offer", text: String.fromCharCode(65 + (index % 26)), spoken: t("on offer", "打点") };
  });
  hinted.forEach((cell) => markers.push({ cell, kind: "ring", spoken: t("hint", "提示") }));
  if (first)
    markers.push({
      cell: first,
      kind: "ghost",
      colour: position.to_move,
      spoken: t("tap again to play", "再点一次落子"),
    });
  const zone = step?.kind === "place" && canAct() ? step.zone?.cells : undefined;
  const isPlacing = game ? canAct() && game.is_at_tip && (!step || ["place", "offer"].includes(step.kind)) : isOpen();
  const shown = stageWith(markers);
  const { locate, rows } = layout(position);
  // The banner keeps clear of the winning row.
  const isLow = view.five.some((cell) => locate(cell)[1] < rows / 4);
  return {
    ...shown,
    scene: { ...shown.scene, zone },
    hand: isPlacing ? position.to_move : null,
    onCell: click,
    takesTwoTaps: settings.confirmsMoves,
    banner: game?.result && game.is_at_tip ? { text: status(game), isLow } : null,
  };
}

/** @param {string} opening */
function chooseOpening(opening) {
  change({ opening });
  const rule = opening && usual_rule(opening);
  if (!rule || rule === view.position.rule || settings.hasChosenRule || view.position.rule !== "freestyle") return;
  setRule(rule);
  const [name, usual] = [openingRuleNames()[opening], ruleNames()[rule]];
  tell(t(`The rule is now ${usual}, as usual with ${name}.`, `规则已改为${name}常用的“${usual}”。`));
}

/**
 * @param {string} status
 * @param {Content} detail
 */
function statusLines(status, detail) {
  return h("div", { role: "status" }, h("p", { class: "status" }, status), h("p", { class: "note detail" }, detail));
}

function newGameForm() {
  const [heading, { opening }, { rule }] = [t("New game", "新对局"), settings, view.position];
  const side = (/** @type {Colour} */ colour, /** @type {string} */ label) =>
    /** @type {[Colour, Content]} */ ([colour, [dot(colour), label]]);
  const sides = ["", "pro", "longpro"].includes(opening)
    ? [side("black", t("I play Black", "我执黑")), side("white", t("I play White", "我执白"))]
    : [side("black", t("I open", "我开局")), side("white", t("Guzhi opens", "Guzhi 开局"))];
  const usual = opening && usual_rule(opening) !== rule && ruleNames()[usual_rule(opening)];
  return card(
    heading,
    h(
      "div",
      { class: "spread" },
      statusLines(heading, t("Click the board, or first choose below.", "点击棋盘即可开始，也可先在下面选择。")),
      button(t("Start", "开始"), () => startGame(settings.colour), { kind: "primary" }),
    ),
    segments(t("Your colour", "执子"), settings.colour, sides, (colour) => change({ colour })),
    opponentField(),
    ruleField(),
    note(ruleExplanation(rule)),
    select(t("Opening", "开局规则"), opening, Object.entries(openingRuleNames()), chooseOpening),
    note(
      openingExplanation(opening),
      usual && t(` Tournaments play it with the rule ${usual}.`, `比赛中它通常搭配“${usual}”。`),
    ),
    sizeFields(),
  );
}

function continuationForm() {
  const heading = t("Play on from here", "从这里继续下");
  const take = (/** @type {Colour} */ colour, /** @type {string} */ label) =>
    button(label, () => startGame(colour), { disabled: !isOpen() });
  return card(
    heading,
    statusLines(heading, stateText()),
    h(
      "div",
      { class: "buttons" },
      take("black", t("I play Black", "我执黑")),
      take("white", t("I play White", "我执白")),
      button(t("New game", "新对局"), () => newBoard(), { kind: "primary" }),
    ),
    opponentField(),
    note(
      t("The game gets a record of its own, and this one stays as it is.", "对局会另存为一份棋谱，当前棋谱保持不变。"),
    ),
  );
}

/** @param {GameView} game */
function status({ result, human, is_humans_turn, opening, position }) {
  if (result && !result.winner) return t("A draw", "和棋");
  if (result) return result.winner === human ? t("You win!", "你赢了！") : t("Guzhi wins", "Guzhi 获胜");
  if (!is_humans_turn)
    return hasFailed() ? t("Guzhi cannot move", "Guzhi 无法落子") : t("Guzhi is thinking…", "Guzhi 思考中…");
  return opening?.step ? prompt(opening.step, opening, position) : t("Your move", "请你落子");
}

/** @param {GameView} game */
function detail({ result, human, position, is_at_tip, opening }) {
  const [asked, last, first] = [currentHint(), position.stones.at(-1), tapped()];
  if (result) return endingText(result);
  if (!is_at_tip) return t("You are looking back. Click the board to return.", "正在回看。点击棋盘即可返回对局。");
  if (first) return t(`Tap ${first} again to play it.`, `再点一次 ${first} 即可落子。`);
  if (asked && !asked.acts) return t("Looking for a hint…", "正在寻找提示…");
  const acts = asked?.acts?.map((act) => ({ act, colour: human }));
  if (acts) return t("Hint: ", "提示：") + (opening?.step ? deeds(acts, true) : acts[0]?.act);
  const news = opening && canAct() && guzhisLastActs(opening, position);
  return news || (last?.colour && `${t("Last move: ", "上一手：")}${colourName(last.colour)} ${moveName(last.cell)}`);
}

/** @param {GameView} game */
function gameCards(game) {
  const { human, opponent, result, opening, is_humans_turn, position } = game;
  const seat = (/** @type {Colour} */ colour) =>
    h(
      "div",
      { class: `seat ${!result && is_humans_turn === (colour === human) ? "active" : ""}` },
      dot(colour),
      h(
        "div",
        {},
        h("b", {}, colour === human ? t("You", "你") : "Guzhi"),
        note(colour === human ? colourName(colour) : opponentName(opponent)),
      ),
    );
  const step = canAct() && opening?.step;
  const actions = result
    ? [
        button(t("Review this game", "复盘"), review, { kind: "primary", disabled: view.is_empty }),
        button(t("Rematch", "交换再来一局"), () => rematch(game)),
      ]
    : [
        button(t("Take back", "悔棋"), takeBack, { disabled: !game.can_take_back }),
        button(t("Hint", "提示"), askForHint, { icon: "hint", disabled: !canAct() }),
        button(t("Resign", "认输"), () => apply({ do: "resign" }), { icon: "flag" }),
      ];
  const asked = step && choices(step);
  const state = card(
    t("The game", "对局"),
    statusLines(status(game), detail(game)),
    asked,
    asked && note(aim(step, opening.rule)),
    h("div", { class: "buttons" }, actions),
    step && !asked && note(aim(step, opening.rule)),
    h("div", { class: "pair" }, seat("black"), seat("white")),
  );
  const terms = [
    ruleNames()[position.rule],
    `${position.width}×${position.height}`,
    opening && openingRuleNames()[opening.rule],
    view.opening_name && openingName(view.opening_name),
  ];
  const moves = card(
    t("Moves", "着法"),
    note(terms.filter(Boolean).join(" · ")),
    help(
      t("What are the rules?", "规则是什么？"),
      ruleExplanation(position.rule),
      opening && openingExplanation(opening.rule),
    ),
    opening && openingLog(opening),
    moveList(),
  );
  const next = card(
    t("Next game", "下一局"),
    opponentField(t("Opponent in the next game", "下一局的对手")),
    button(t("New game", "新对局"), () => newBoard(), { icon: "plus" }),
  );
  return [column(state, next), column(moves)];
}

/** Offers a game from the position on the board, whatever game there is. */
export function playFromHere() {
  leftWork = work.key;
  setTab("play");
}

/** @type {Tab} */
export const play = {
  name: () => t("Play", "对弈"),
  enter() {
    leftWork = 0;
    apply({ do: "resume" });
  },
  task,
  stage,
  panel() {
    const game = currentGame();
    return game ? gameCards(game) : view.is_empty && !view.trial ? newGameForm() : continuationForm();
  },
  question: () => JSON.stringify([work.key, currentGame() && [turnKey(), view.game?.result]]),
  keys: { u: takeBack, h: askForHint },
};
