// Starting a game: the forms for its terms.

import { openingExplanation, openingRuleNames } from "#app/opening.js";
import { isOpen, stateText } from "#app/position.js";
import { change, settings } from "#app/settings.js";
import { newBoard, opponentField, ruleExplanation, ruleField, setRule, sizeFields } from "#app/terms.js";
import { tell } from "#app/toast.js";
import { apply, setTab, view, work } from "#app/work.js";
import { button, card, dot, note, segments, select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { ruleNames, t } from "#view/words.js";
import { usual_rule } from "#wasm";

/** The work from which another game is to be started, though it has one. */
let leftWork = 0;

export function currentGame() {
  return leftWork === work.key ? null : view.game;
}

/** Offers a game from the position on the board, whatever game there is. */
export function playFromHere() {
  leftWork = work.key;
  setTab("play");
}

export function returnToGame() {
  leftWork = 0;
  apply({ do: "resume" });
}

/**
 * @param {Colour} colour The person's.
 * @param {{ opening?: string, opponent?: string }} [terms] They default to the settings.
 */
export function startGame(colour, { opening = settings.opening, opponent = settings.opponent } = {}) {
  const now = new Date();
  const date = new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
  leftWork = 0;
  return apply({ do: "start", colour, opponent, opening: opening || null, date });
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
export function statusLines(status, detail) {
  return h("div", { role: "status" }, h("p", { class: "status" }, status), h("p", { class: "note detail" }, detail));
}

function emptyBoardForm() {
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

export function newGameForm() {
  return view.is_empty && !view.trial ? emptyBoardForm() : continuationForm();
}
