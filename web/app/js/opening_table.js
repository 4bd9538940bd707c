// What each next stone is worth under an opening rule, and which colour to take.

import { run } from "#app/engine.js";
import { openingExplanation, openingRuleNames } from "#app/opening.js";
import { isOpen, positionKey, showLine } from "#app/position.js";
import { settings } from "#app/settings.js";
import { view } from "#app/work.js";
import { button, card, note, progressBar, select, table } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, counted, openingName, t } from "#view/words.js";

const MILLISECONDS = 200;
/** No opening rule has a choice left after more stones. */
const MOST_STONES = 5;
/** As `OpeningTable::EVEN`. */
const EVEN = 0.05;

let chosenRule = "";
/** @type {Map<string, { progress: [number, number], table?: Jobs["tabulate"][2] }>} */
const tables = new Map();

function openingRule() {
  return chosenRule || settings.opening || (view.position.rule === "renju" ? "soosorv8" : "swap2");
}

function tableKey() {
  return `${openingRule()} ${positionKey()}`;
}

/** @returns {Task | null} */
export function openingTableTask() {
  const mine = tables.get(tableKey());
  if (!mine || mine.table) return null;
  const job = { position: view.position, opening: openingRule(), milliseconds: MILLISECONDS };
  const start = async (/** @type {AbortSignal} */ signal) => {
    mine.table = await run("tabulate", job, signal, (progress) => (mine.progress = progress));
  };
  return { key: `tabulate ${tableKey()}`, start };
}

/** @param {OpeningTable["swaps"][0]} swap */
function swapText({ offers, take }) {
  const advice = {
    black: t(`take ${colourName("black")}`, "执黑"),
    white: t(`take ${colourName("white")}`, "执白"),
    either: t("either colour will do", "执哪一方都可以"),
    offer_ten: t("keep Black and offer ten fifth moves", "仍执黑并给出十个打点"),
  }[take];
  return offers
    ? t(`With ${counted(offers, "offer", "")}, ${advice}.`, `${offers} 个打点时：${advice}。`)
    : t(`Advice: ${advice}.`, `建议：${advice}。`);
}

/** @param {OpeningTable} table */
function tableView({ has_offers, rows, swaps, declare }) {
  const columns = Math.max(1, ...rows.map(({ black_win_rates }) => black_win_rates.length));
  const titles = Array.from({ length: columns }, (_, index) =>
    has_offers ? index + 1 : t("Black's win rate", "黑方胜率"),
  );
  const row = (/** @type {OpeningTable["rows"][0]} */ { moves, name, black_win_rates, fifth_moves }) => {
    const label = name ? openingName(name) : moves.join(" ") || t("as it stands", "当前局面");
    const onclick = () => showLine({ colour: view.position.to_move, cells: moves }, moves.length);
    const rate = (/** @type {number} */ rate, /** @type {number} */ index) =>
      h("td", { class: Math.abs(rate - 0.5) <= EVEN && "even", title: fifth_moves[index] }, Math.round(100 * rate));
    const title = moves.length ? h("button", { type: "button", class: "move", onclick }, label) : label;
    return h("tr", {}, h("th", { scope: "row" }, title), black_win_rates.map(rate));
  };
  const head = [has_offers ? t("Offers", "打点数") : t("Stones", "着法"), ...titles];
  const fifths = rows.length === 1 && rows[0]?.fifth_moves.join(" ");
  return [
    swaps.map((swap) => h("p", {}, swapText(swap))),
    declare &&
      h(
        "p",
        {},
        t(`With the first row, ask for ${counted(declare, "offer", "")}.`, `选第一行时，声明 ${declare} 个打点。`),
      ),
    fifths && h("p", {}, t(`The fifth moves to offer, best first: ${fifths}`, `可用的打点，从好到差：${fifths}`)),
    h("div", { class: "scroll offers-frame" }, table("offers", head, rows.map(row))),
    note(
      t(
        "The figures are Black's win rate in percent, and green ones are even. They come from short searches, so study a line before you rely on it.",
        "数字是黑方胜率（%），绿色表示均势。它们来自短时间的搜索，实战采用前请再深入研究。",
      ),
    ),
  ];
}

export function openingTableCard() {
  if (view.position.stones.length > MOST_STONES || !isOpen()) return null;
  const [key, heading] = [tableKey(), t("Prepare an opening", "开局准备")];
  const mine = tables.get(key);
  const [found, rules] = [mine?.table, Object.entries(openingRuleNames()).filter(([rule]) => rule)];
  return card(
    heading,
    h("h2", {}, heading),
    h(
      "div",
      { class: "pair" },
      select(t("Opening rule", "开局规则"), openingRule(), rules, (rule) => (chosenRule = rule)),
      mine && !found
        ? button(t("Stop", "停止"), () => tables.delete(key))
        : button(t("Weigh the choices", "评估各种选择"), () => tables.set(key, { progress: [0, 1] }), {
            disabled: Boolean(found),
          }),
    ),
    !found && note(openingExplanation(openingRule())),
    mine && !found && progressBar(heading, ...mine.progress),
    found && ("error" in found ? h("p", { class: "wrong remark" }, t(...found.error)) : tableView(found)),
  );
}
