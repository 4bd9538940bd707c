// The tab for a game against the engine.

import { hasFailed, run } from "#app/engine.js";
import { currentGame, newGameForm, returnToGame, startGame, statusLines } from "#app/new_game.js";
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
import { isEmptyCell, isOpen, stageWith } from "#app/position.js";
import { playAgainstProof, proof, proofTask, strategy } from "#app/proof.js";
import { settings } from "#app/settings.js";
import { newBoard, opponentField, opponentName, ruleExplanation } from "#app/terms.js";
import { moveList } from "#app/tree.js";
import { apply, setTab, view, work } from "#app/work.js";
import { button, card, column, dot, help, note } from "#view/controls.js";
import { h } from "#view/dom.js";
import { layout } from "#view/layout.js";
import { colourName, counted, endingText, moveName, openingName, other, ruleNames, t } from "#view/words.js";

/** A reply that comes sooner hides the person's own move. */
const SHORTEST_TURN = 300;
const HINT_MILLISECONDS = 1000;

/** @type {{ key: string, acts: string[] | null } | null} */
let hint = null;
/** @type {{ key: string, cell: Cell } | null} The first of two taps. */
let firstTap = null;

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

/**
 * What the open proof says of the game, if that is the opponent.
 * @param {GameView} game
 */
function proofOf({ opponent }) {
  return opponent === "proof" ? strategy({ isForGame: true }) : null;
}

/**
 * @param {GameView} game
 * @param {{ opponent: string, seed: number, milliseconds: number }} player
 * @param {AbortSignal} signal
 */
async function think({ position, opening }, player, signal) {
  return (await run("turn", { position, opening: opening?.step ? opening.text : null, ...player }, signal)).acts;
}

/**
 * Against a proof, the hint is its longest defence.
 * @param {GameView} game
 * @returns {Task | null}
 */
function hintTask(game) {
  const asked = currentHint();
  if (!asked || asked.acts) return null;
  const start = async (/** @type {AbortSignal} */ signal) => {
    const longest = proofOf(game)?.defences[0]?.cells.slice(0, 1);
    asked.acts = longest ?? (await think(game, { opponent: "10", seed: 0, milliseconds: HINT_MILLISECONDS }, signal));
  };
  return { key: `hint ${asked.key}`, start };
}

/**
 * @param {GameView} game
 * @returns {Task | null}
 */
function replyTask(game) {
  const [{ opponent }, attack] = [game, proofOf(game)?.attack];
  if (opponent === "proof" && !attack) return proofTask();
  const start = async (/** @type {AbortSignal} */ signal) => {
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_TURN));
    const seed = 1 + Math.floor(Math.random() * 2 ** 32);
    const milliseconds = 1000 * (opponent === "10" ? settings.moveSeconds : 1);
    const acts = attack ? [attack] : await think(game, { opponent, seed, milliseconds }, signal);
    await pause;
    if (!signal.aborted) apply({ do: "reply", acts }, { joinsLastStep: true });
  };
  return { key: `turn ${turnKey()}`, start };
}

function task() {
  const game = currentGame();
  if (!game || game.result) return null;
  return game.is_humans_turn ? hintTask(game) : replyTask(game);
}

/** @param {GameView} game */
function lacksProof(game) {
  return game.opponent === "proof" && !game.result && !proofOf(game) && !proofTask();
}

/** @param {GameView} game */
function rematch({ position, first_colour, opening, opponent }) {
  if (opponent === "proof" && proof?.entry.isChecked) return playAgainstProof({ isFromStart: true });
  newBoard(`${position.width}x${position.height}`, position.rule);
  startGame(other(first_colour), { opening: opening?.rule ?? "" });
}

/** @param {Cell} cell */
function click(cell) {
  const isStart = !currentGame();
  if (isStart && !isEmptyCell(cell)) return;
  if (isStart && !(startGame(view.is_empty ? settings.colour : view.position.to_move) && canAct())) return;
  if (!view.game?.is_at_tip) return void apply({ do: "resume" });
  const isPlayable = canAct() && isEmptyCell(cell) && view.fouls.every(([foul]) => foul !== cell);
  const isFirstTap = settings.confirmsMoves && isPlayable && tapped() !== cell;
  firstTap = isFirstTap ? { key: turnKey(), cell } : null;
  if (!isFirstTap) apply({ do: "act", act: cell }, { joinsLastStep: isStart });
}

function tapped() {
  return firstTap?.key === turnKey() && view.game?.is_at_tip ? firstTap.cell : null;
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

/** @param {GameView} game */
function status(game) {
  const { result, human, is_humans_turn, opening, position } = game;
  if (result && !result.winner) return t("A draw", "和棋");
  if (result) return result.winner === human ? t("You win!", "你赢了！") : t("Guzhi wins", "Guzhi 获胜");
  if (!is_humans_turn)
    return hasFailed() || lacksProof(game)
      ? t("Guzhi cannot move", "Guzhi 无法落子")
      : t("Guzhi is thinking…", "Guzhi 思考中…");
  return opening?.step ? prompt(opening.step, opening, position) : t("Your move", "请你落子");
}

/** @param {GameView} game */
function detail(game) {
  const { result, human, position, is_at_tip, opening } = game;
  const [asked, last, first] = [currentHint(), position.stones.at(-1), tapped()];
  if (result) return endingText(result);
  if (lacksProof(game)) return t("Open this game's proof again to go on.", "请重新打开这局所用的证明，才能继续。");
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
        button(t("Rematch", "再来一局"), () => rematch(game)),
      ]
    : [
        button(t("Take back", "悔棋"), takeBack, { disabled: !game.can_take_back }),
        button(t("Hint", "提示"), askForHint, { icon: "hint", disabled: !canAct() }),
        button(t("Resign", "认输"), () => apply({ do: "resign" }), { icon: "flag" }),
      ];
  const asked = step && choices(step);
  const plies = !result && proofOf(game)?.plies;
  const state = card(
    t("The game", "对局"),
    statusLines(status(game), detail(game)),
    asked,
    asked && note(aim(step, opening.rule)),
    h("div", { class: "buttons" }, actions),
    step && !asked && note(aim(step, opening.rule)),
    plies &&
      note(
        t(
          `The proof wins within ${counted(plies, "move", "")}, whatever you play.`,
          `无论你怎么下，证明都会在 ${plies} 手内获胜。`,
        ),
      ),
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

/** @type {Tab} */
export const play = {
  name: () => t("Play", "对弈"),
  enter: returnToGame,
  task,
  stage,
  panel() {
    const game = currentGame();
    return game ? gameCards(game) : newGameForm();
  },
  question: () => JSON.stringify([work.key, currentGame() && [turnKey(), view.game?.result]]),
  keys: { u: takeBack, h: askForHint },
};
