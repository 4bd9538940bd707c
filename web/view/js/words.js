// English and Chinese. Each text stands beside its translation, so that neither can be missing.

import { preferences } from "#view/preferences.js";

/**
 * @param {string} english
 * @param {string} chinese
 */
export function t(english, chinese) {
  return preferences.language === "zh" ? chinese : english;
}

/** @param {Colour} colour */
export function other(colour) {
  return colour === "black" ? "white" : "black";
}

/** @param {Colour} colour */
export function colourName(colour) {
  return colour === "black" ? t("Black", "黑方") : t("White", "白方");
}

/** @param {Cell | "pass"} played */
export function moveName(played) {
  return played === "pass" ? t("pass", "停着") : played;
}

/** @param {number} rate */
export function percent(rate) {
  return `${(100 * rate).toFixed(1)}%`;
}

/**
 * @param {number} count
 * @param {string} english In the singular.
 * @param {string} chinese
 */
export function counted(count, english, chinese) {
  const plural = count === 1 ? english : english.replace(/cy$/, "cie") + "s";
  return t(`${count.toLocaleString("en")} ${plural}`, `${count} ${chinese}`);
}

/** @param {Ending} ending */
export function endingText({ winner, way }) {
  if (!winner) return way === "full" ? t("A draw on a full board", "棋盘已满，和棋") : t("A draw", "和棋");
  const [won, lost] = [colourName(winner), colourName(other(winner))];
  if (way === "five") return t(`${won} wins with five in a row`, `${won}连五获胜`);
  if (way === "foul") return t(`${won} wins by ${lost}'s foul`, `${lost}禁手，${won}胜`);
  if (way === "resignation") return t(`${won} wins by resignation`, `${lost}认输，${won}胜`);
  if (way === "time") return t(`${won} wins on time`, `${lost}超时，${won}胜`);
  if (way === "forfeit") return t(`${won} wins by forfeit`, `${lost}判负，${won}胜`);
  return t(`${won} wins`, `${won}胜`);
}

/** @param {Foul} foul */
export function foulName(foul) {
  return {
    double_three: t("a double three", "三三"),
    double_four: t("a double four", "四四"),
    overline: t("six or more in a row", "长连"),
  }[foul];
}

/** @returns {Record<string, string>} */
export function ruleNames() {
  return {
    freestyle: t("Freestyle", "无禁手"),
    standard: t("Standard (exactly five)", "标准（长连不胜）"),
    renju: t("Renju", "连珠（有禁手）"),
    caro9: t("Caro (exactly five)", "Caro（长连不胜）"),
    caro8: t("Caro (overlines win)", "Caro（长连也胜）"),
  };
}

const OPENINGS = {
  D: "寒星 溪月 疏星 花月 残月 雨月 金星 松月 丘月 新月 瑞星 山月 游星".split(" "),
  I: "长星 峡月 恒星 水月 流星 云月 浦月 岚月 银月 明星 斜月 名月 彗星".split(" "),
};

/** @param {string} name Such as `D4 Kagetsu`. */
export function openingName(name) {
  const code = name.split(" ")[0] ?? "";
  return t(name, `${code} ${OPENINGS[code.startsWith("D") ? "D" : "I"][Number(code.slice(1)) - 1]}`);
}
