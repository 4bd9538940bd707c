// The tab for a game against the engine.

import { run } from "#app/engine.js";
import { cellOf, choices, deeds, guzhisLastActs, openingLog, openingRuleNames, prompt } from "#app/opening.js";
import { endingText, isOpen, place, scene, stateText } from "#app/position.js";
import { change, settings } from "#app/settings.js";
import { newBoard, opponentField, opponentName, ruleField, setRule, sizeFields } from "#app/terms.js";
import { moveList } from "#app/tree.js";
import { apply, store, view, work } from "#app/work.js";
import { button, card, column, dot, segments, select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, moveName, openingName, ruleNames, t } from "#view/words.js";
import { usual_rule } from "#wasm";

/** A reply that comes sooner hides the person's own move. */
const SHORTEST_TURN = 300;
const HINT_MILLISECONDS = 1000;

/** @type {{ key: string, acts: string[] | null } | null} */
let hint = null;
/** @type {{ key: string, cell: Cell } | null} The first of two taps. */
let touched = null;

function turnKey() {
  return JSON.stringify([work.id, view.game?.position, view.game?.opening?.text, view.game?.opponent]);
}

function currentHint() {
  return hint?.key === turnKey() && canAct() ? hint : null;
}

function canAct() {
  return Boolean(view.game && view.game.is_humans_turn && !view.game.result);
}

/** @returns {Task | null} */
function task() {
  const [game, asked] = [view.game, currentHint()];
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
    if (!signal.aborted) apply({ do: "reply", acts });
  };
  return { key: `turn ${turnKey()}`, start };
}

/** @param {Colour} colour */
function startGame(colour) {
  return apply({ do: "start", colour, opponent: settings.opponent, opening: settings.opening || null });
}

/** The colour that a click on the board starts a game with. */
function startingColour() {
  return view.is_empty ? settings.colour : view.position.to_move;
}

/** @param {Cell} cell */
function click(cell) {
  if (!view.game && !(startGame(startingColour()) && canAct())) return;
  if (!view.game?.is_at_tip) return void apply({ do: "resume" });
  const isFirstTap = settings.confirmsMoves && canAct() && !(touched?.key === turnKey() && touched.cell === cell);
  touched = isFirstTap ? { key: turnKey(), cell } : null;
  if (!isFirstTap) apply({ do: "act", act: cell });
}

function undo() {
  if (view.game?.can_undo) apply({ do: "undo" });
}

function askForHint() {
  if (!canAct()) return;
  apply({ do: "resume" });
  hint = { key: turnKey(), acts: null };
}

function review() {
  apply({ do: "resume" });
  work.tab = "review";
  store();
}

/** @returns {Stage} */
function stage() {
  const { game, position } = view;
  const step = game?.is_at_tip ? game.opening?.step : null;
  const offers = step ? (game?.opening?.offers ?? []) : [];
  const hinted = game?.is_at_tip ? (currentHint()?.acts ?? []).flatMap((act) => cellOf(act) ?? []) : [];
  /** @type {Marker[]} */
  const markers = [
    ...offers.map((cell, index) => ghost(cell, String.fromCharCode(65 + (index % 26)), t("on offer", "打点"))),
    ...hinted.map((cell) => /** @type {Marker} */ ({ cell, kind: "ring", spoken: t("hint", "提示") })),
    ...(touched?.key === turnKey() ? [ghost(touched.cell, "", t("tap again to play", "再点一次落子"))] : []),
  ];
  const zone = step?.kind === "place" && canAct() ? step.zone?.cells : undefined;
  const isPlacing = game ? canAct() && game.is_at_tip && (!step || ["place", "offer"].includes(step.kind)) : isOpen();
  return {
    scene: { ...scene(markers), zone },
    hand: isPlacing ? position.to_move : null,
    onCell: click,
    place: place(),
  };
}

/**
 * @param {Cell} cell
 * @param {string} text
 * @param {string} spoken
 * @returns {Marker}
 */
function ghost(cell, text, spoken) {
  return { cell, kind: "ghost", colour: view.position.to_move, text, spoken };
}

/** @param {string} opening */
function chooseOpening(opening) {
  change({ opening });
  if (opening) setRule(usual_rule(opening));
}

function newGameForm() {
  const heading = t("New game", "新对局");
  const side = (/** @type {Colour} */ colour, /** @type {string} */ label) =>
    /** @type {[Colour, Content]} */ ([colour, [dot(colour), label]]);
  const sides = ["", "pro", "longpro"].includes(settings.opening)
    ? [side("black", t("I play Black", "我执黑")), side("white", t("I play White", "我执白"))]
    : [side("black", t("I open", "我开局")), side("white", t("Guzhi opens", "Guzhi 开局"))];
  return card(
    heading,
    h("p", { class: "status" }, heading),
    h(
      "p",
      { class: "note" },
      t("Click the board to start, or first choose how to play.", "点击棋盘即可开始，也可以先选择对局方式。"),
    ),
    segments(t("Your colour", "执子"), settings.colour, sides, (colour) => change({ colour })),
    opponentField(),
    h(
      "div",
      { class: "pair" },
      ruleField(),
      select(t("Opening", "开局规则"), settings.opening, Object.entries(openingRuleNames()), chooseOpening),
    ),
    sizeFields(),
    button(t("Start", "开始"), () => startGame(settings.colour), { kind: "primary" }),
  );
}

function continuationForm() {
  const heading = t("Play on from here", "从这里继续下");
  const take = (/** @type {Colour} */ colour, /** @type {string} */ label) =>
    button(label, () => startGame(colour), { disabled: !isOpen() });
  return card(
    heading,
    h("p", { class: "status" }, heading),
    h("p", { class: "note" }, stateText()),
    opponentField(),
    h(
      "div",
      { class: "buttons" },
      take("black", t("I play Black", "我执黑")),
      take("white", t("I play White", "我执白")),
    ),
    button(t("New game", "新对局"), newBoard, { icon: "plus", kind: "primary" }),
  );
}

/** @param {GameView} game */
function status({ result, human, is_humans_turn, opening, position }) {
  if (result)
    return result.winner === human
      ? t("You win!", "你赢了！")
      : result.winner
        ? t("Guzhi wins", "Guzhi 获胜")
        : t("A draw", "和棋");
  if (!is_humans_turn) return t("Guzhi is thinking…", "Guzhi 思考中…");
  return opening?.step ? prompt(opening.step, opening, position) : t("Your move", "请你落子");
}

/** @param {GameView} game */
function detail({ result, human, position, is_at_tip, opening }) {
  const [asked, last] = [currentHint(), position.stones.at(-1)];
  if (result) return endingText(result);
  if (!is_at_tip) return t("You are looking back. Click the board to return.", "正在回看。点击棋盘即可返回对局。");
  if (asked && !asked.acts) return t("Looking for a hint…", "正在寻找提示…");
  const advice =
    asked?.acts && (opening?.step ? deeds(asked.acts.map((act) => ({ act, colour: human }))) : asked.acts[0]);
  if (advice) return t("Hint: ", "提示：") + advice;
  const news = opening && canAct() && guzhisLastActs(opening, position);
  if (news) return t("Guzhi: ", "Guzhi：") + news;
  return last?.colour && `${t("Last move: ", "上一手：")}${colourName(last.colour)} ${moveName(last.cell)}`;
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
        h("p", { class: "note" }, colour === human ? colourName(colour) : opponentName(opponent)),
      ),
    );
  const terms = [
    ruleNames()[position.rule],
    `${position.width}×${position.height}`,
    opening && openingRuleNames()[opening.rule],
    view.opening_name && openingName(view.opening_name),
  ];
  const state = card(
    t("The game", "对局"),
    h(
      "div",
      { role: "status" },
      h("p", { class: "status" }, status(game)),
      h("p", { class: "note detail" }, detail(game)),
    ),
    canAct() && opening?.step && choices(opening.step),
    result && button(t("Review this game", "复盘"), review, { kind: "primary", disabled: view.is_empty }),
    h(
      "div",
      { class: "buttons" },
      button(t("Undo", "悔棋"), undo, { icon: "undo", disabled: !game.can_undo }),
      button(t("Hint", "提示"), askForHint, { icon: "hint", disabled: !canAct() }),
      button(t("Resign", "认输"), () => apply({ do: "resign" }), { icon: "flag", disabled: Boolean(result) }),
    ),
    h("div", { class: "pair" }, seat("black"), seat("white")),
  );
  const moves = card(
    t("Moves", "着法"),
    h("p", { class: "note" }, terms.filter(Boolean).join(" · ")),
    opening && openingLog(opening),
    moveList(),
  );
  const next = card(
    t("Next game", "下一局"),
    opponentField(),
    button(t("New game", "新对局"), newBoard, { icon: "plus" }),
  );
  return [column(state, next), column(moves)];
}

/** Starts a game at the position on the board, whatever game there was. */
export function playFromHere() {
  apply({ do: "leave" });
  work.tab = "play";
  store();
}

/** @type {Tab} */
export const play = {
  name: () => t("Play", "对弈"),
  enter: () => apply({ do: "resume" }),
  task,
  stage,
  panel: () => (view.game ? gameCards(view.game) : view.is_empty ? newGameForm() : continuationForm()),
  keys: { u: undo, h: askForHint },
};
