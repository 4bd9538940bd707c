// An opening rule's steps in words and buttons. Which step comes next is the desk's business.

import { apply } from "#app/work.js";
import { button } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, other, t } from "#view/words.js";

/** @returns {Record<string, string>} */
export function openingRuleNames() {
  return {
    "": t("Free", "自由开局"),
    swap2: "Swap2",
    swap: "Swap",
    pro: "Pro",
    longpro: "Long Pro",
    soosorv8: t("Soosõrv-8", "索索夫-8"),
    taraguchi10: t("Taraguchi-10", "塔拉山口-10"),
    yamaguchi: t("Yamaguchi", "山口"),
    rif: "RIF",
  };
}

/**
 * @param {OpeningStep} step
 * @param {OpeningView} opening
 * @param {Diagram} position
 */
export function prompt(step, { offers }, { stones, to_move }) {
  switch (step.kind) {
    case "place": {
      const [number, colour] = [stones.length + 1, colourName(to_move)];
      return t(
        `Set stone ${number} (${colour})${zoneText(step.zone)}`,
        `请${zoneText(step.zone)}摆第 ${number} 手（${colour}）`,
      );
    }
    case "choose":
      return t("Choose your colour", "请选择执黑还是执白");
    case "declare":
      return t("How many fifth moves must Black offer?", "请声明五手打点的数量");
    case "offer": {
      const number = offers.length + 1;
      return t(`Offer fifth move ${number} of ${step.declared}`, `请给出第 ${number} 个打点（共 ${step.declared} 个）`);
    }
    case "keep":
      return t("Pick the offer that is played", "请选择保留哪个打点");
  }
}

/** @param {{ side: number, is_inside: boolean } | null} zone */
function zoneText(zone) {
  if (!zone) return "";
  if (zone.side === 1) return t(" on the centre", "在天元");
  const square = `${zone.side}×${zone.side}`;
  return zone.is_inside
    ? t(` within the central ${square}`, `在中央 ${square} 之内`)
    : t(` outside the central ${square}`, `在中央 ${square} 之外`);
}

/** @param {OpeningStep} step */
export function choices(step) {
  const choice = (/** @type {string} */ label, /** @type {string} */ act) =>
    button(label, () => apply({ do: "act", act }), { kind: "primary" });
  if (step.kind === "declare") {
    const counts = Array.from({ length: step.most }, (_, index) => choice(String(index + 1), `declare:${index + 1}`));
    return h("div", { class: "counts" }, counts);
  }
  if (step.kind !== "choose") return null;
  const count = step.third_way?.split(":")[1];
  const third = count ? t(`Offer ${count} moves`, `给出 ${count} 个打点`) : t("Add two stones", "再摆两手");
  return h(
    "div",
    { class: "buttons" },
    choice(t("Take Black", "执黑"), step.black),
    choice(t("Take White", "执白"), step.white),
    step.third_way && choice(third, step.third_way),
  );
}

/**
 * The cell that an act names.
 * @param {string} act
 */
export function cellOf(act) {
  return /[a-z]\d+$/.exec(act)?.[0];
}

/**
 * Acts in words, those of one kind together: `set h8 h9, declare 2`.
 * @param {{ act: string, colour: Colour }[]} acts Each with its actor's colour before it.
 */
export function deeds(acts) {
  const kindOf = (/** @type {string} */ act) => (act === cellOf(act) ? "place" : act.split(":")[0]);
  const phrases = acts.map(({ act, colour }, index) => {
    const [kind, argument] = [kindOf(act), act.split(":").at(-1)];
    if (index && kind === kindOf(acts[index - 1]?.act ?? "")) return ` ${argument}`;
    /** @type {Record<string, string>} */
    const words = {
      place: t(`set ${argument}`, `摆 ${argument}`),
      swap: t(`swap to ${colourName(other(colour))}`, `交换，改执${colourName(other(colour))}`),
      stay: t(`stay ${colourName(colour)}`, `不交换，仍执${colourName(colour)}`),
      extend: t("add two stones", "再摆两手"),
      declare: t(`declare ${argument}`, `声明 ${argument} 个打点`),
      offer: t(`offer ${argument}`, `打点 ${argument}`),
      keep: t(`keep ${argument}`, `保留 ${argument}`),
    };
    return (index ? t(", ", "，") : "") + words[kind ?? ""];
  });
  return phrases.join("");
}

/**
 * A swap shows nowhere on the board, so Guzhi's acts are told until the person has moved.
 * @param {OpeningView} opening
 * @param {Diagram} position
 */
export function guzhisLastActs({ log }, { stones }) {
  const set = log.filter(({ act }) => cellOf(act) && !act.startsWith("offer")).length;
  return stones.length <= set + 1 ? deeds(log.slice(log.findLastIndex(({ is_humans }) => is_humans) + 1)) : "";
}

/** @param {OpeningView} opening */
export function openingLog({ log }) {
  /** @type {OpeningView["log"][]} */
  const turns = [];
  for (const entry of log) {
    if (turns.at(-1)?.[0]?.is_humans === entry.is_humans) turns.at(-1)?.push(entry);
    else turns.push([entry]);
  }
  const row = (/** @type {OpeningView["log"]} */ turn) =>
    h("li", {}, h("b", {}, turn[0]?.is_humans ? t("You", "你") : "Guzhi"), deeds(turn));
  return h("ol", { class: "log" }, turns.map(row));
}
