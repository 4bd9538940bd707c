// An opening rule's steps in words and buttons. Which step comes next is the desk's business.

import { apply } from "#app/work.js";
import { button } from "#view/controls.js";
import { h } from "#view/dom.js";
import { colourName, counted, other, t } from "#view/words.js";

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

/** @param {string} rule */
export function openingExplanation(rule) {
  const three = t(
    "The opener sets three stones near the centre, and the other player may swap colours. ",
    "开局方在中央摆三手，对方可以交换黑白。",
  );
  const offers = t(
    "Black then offers that many different fifth moves, and White picks the one that is played.",
    "然后黑方给出这么多个不同的第五手（打点），由白方挑一个留下。",
  );
  const swap = t(
    "The opener sets two black stones and a white one, and the other player picks a colour. So it pays to set an even position.",
    "开局方摆两黑一白，由对方挑选执黑还是执白，所以要尽量摆成均势。",
  );
  const pro = (/** @type {string} */ square) =>
    t(
      `Black starts on the centre, and its second stone must lie outside the central ${square}.`,
      `黑方第一手下在天元，黑方的第二子必须在中央 ${square} 之外。`,
    );
  return {
    "": t(
      "With a free start, Black has a large advantage. An opening rule evens it out.",
      "自由开局时黑方优势很大，开局规则就是用来平衡它的。",
    ),
    pro: pro("5×5"),
    longpro: pro("7×7"),
    swap,
    swap2:
      swap +
      t(
        " That player may instead add two stones, and leave the choice to the opener.",
        "对方也可以再摆两手，把选择权交还开局方。",
      ),
    rif:
      three +
      t(
        "White sets stone 4. Black offers two different fifth moves, and White picks the one that is played.",
        "白方下第四手。黑方给出两个不同的第五手（打点），由白方挑一个留下。",
      ),
    yamaguchi:
      t(
        "The opener sets three stones near the centre and names a number, and the other player may swap colours. White sets stone 4. ",
        "开局方在中央摆三手并声明一个数，对方可以交换黑白。白方下第四手。",
      ) + offers,
    soosorv8:
      three +
      t(
        "White sets stone 4 and names a number from 1 to 8, and Black may swap. ",
        "白方下第四手并声明 1 到 8 中的一个数，黑方可以再交换。",
      ) +
      offers,
    taraguchi10: t(
      "The first five stones go into ever larger central squares, and after each the other player may swap colours. After stone 4, Black may instead offer ten fifth moves anywhere, of which White picks one.",
      "前五手依次下在越来越大的中央区域内，每手之后对方都可以交换黑白。第四手后，黑方也可以改为给出十个打点，由白方挑一个。",
    ),
  }[rule];
}

/**
 * What to aim for in a step.
 * @param {OpeningStep} step
 * @param {string} rule
 */
export function aim(step, rule) {
  const isFixed = rule.endsWith("pro");
  return {
    place: isFixed
      ? ""
      : t(
          "If Guzhi may still swap, it will take the better colour, so aim for an even game.",
          "只要 Guzhi 还能交换，它就会挑好的一方，所以要摆成均势。",
        ),
    choose: t("The stones stay. Take the colour that stands better.", "棋子不动，请挑你认为占优的一方。"),
    declare: t(
      "The more Black must offer, the worse for Black, as White picks the weakest.",
      "打点越多对黑方越不利，因为白方会留下最弱的一个。",
    ),
    offer: t(
      "Guzhi will pick your weakest offer. Mirror images count as the same.",
      "Guzhi 会留下你最弱的打点。对称的点算同一个。",
    ),
    keep: t("Click one of the diamonds: the one that is worst for Black.", "点击一个菱形，挑对黑方最不利的那个。"),
  }[step.kind];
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
        `Set ${to_move} stone ${number}${zoneText(step.zone)}`,
        `请${zoneText(step.zone)}摆第 ${number} 手（${colour}）`,
      );
    }
    case "choose":
      return t("Choose your colour", "请选择执黑还是执白");
    case "declare":
      return t("How many offers must Black make?", "请声明五手打点的数量");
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
 * Acts as clauses, those of one kind together: `set a stone on h8, asked for 2 offers`.
 * @param {{ act: string, colour: Colour }[]} acts Each with its actor's colour before it.
 * @param {boolean} [isAdvice] Whether they are still to be done.
 */
export function deeds(acts, isAdvice = false) {
  /** @type {{ kind: string, colour: Colour, items: string[] }[]} */
  const groups = [];
  for (const { act, colour } of acts) {
    const [kind = "", item = act] = act === cellOf(act) ? ["place"] : act.split(":");
    if (groups.at(-1)?.kind === kind) groups.at(-1)?.items.push(item);
    else groups.push({ kind, colour, items: [item] });
  }
  const verb = (/** @type {string} */ advice, /** @type {string} */ past) => (isAdvice ? advice : past);
  const clause = (/** @type {typeof groups[0]} */ { kind, colour, items }) => {
    const [cells, own, swapped] = [items.join(t(", ", "、")), colourName(colour), colourName(other(colour))];
    const stones = items.length > 1 ? "stones" : "a stone";
    return {
      place: t(`set ${stones} on ${cells}`, `落子 ${cells}`),
      swap: t(`${verb("swap and take", "swapped and took")} ${swapped}`, `交换，改执${swapped}`),
      stay: t(`${verb("keep", "kept")} ${own}`, `不交换，仍执${own}`),
      extend: t(`${verb("choose", "chose")} to add two stones`, "选择再摆两手"),
      declare: t(`${verb("ask", "asked")} for ${counted(Number(cells), "offer", "")}`, `声明 ${cells} 个打点`),
      offer: t(`${verb("offer", "offered")} ${cells} as the fifth move`, `给出打点 ${cells}`),
      keep: t(`${verb("pick", "picked")} ${cells}`, `留下打点 ${cells}`),
    }[kind];
  };
  return groups.map(clause).join(t(", then ", "，")) + t(".", "。");
}

/**
 * A swap shows nowhere on the board, so Guzhi's acts are told until the person has moved.
 * @param {OpeningView} opening
 * @param {Diagram} position
 */
export function guzhisLastActs({ log }, { stones }) {
  const set = log.filter(({ act }) => cellOf(act) && !act.startsWith("offer")).length;
  const acts = log.slice(log.findLastIndex(({ is_humans }) => is_humans) + 1);
  return stones.length <= set + 1 && acts.length > 0 ? `Guzhi ${deeds(acts)}` : "";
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
