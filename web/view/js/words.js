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
