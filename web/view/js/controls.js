// Buttons, fields and the frame of a page.

import { h, redraw, valueOf } from "#view/dom.js";
import { darkSystem, isDark, prefer, preferences } from "#view/preferences.js";
import { t } from "#view/words.js";

const ICONS = {
  first: "M7 6v12M17 6l-6 6 6 6",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  last: "M17 6v12M7 6l6 6-6 6",
  flip: "M3 12h18M8 8l4-5 4 5zM8 16l4 5 4-5z",
  turn: "M19 12a7 7 0 1 1-3-5.7M17 2.5V7h-4.5",
  numbers: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  close: "M6 6l12 12M18 6L6 18",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5",
  open: "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
  save: "M12 4v11M7 10l5 5 5-5M5 20h14",
  settings: "M4 7h8M18 7h2M4 17h2M12 17h8M15 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6M9 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  hint: "M9 21h6M9 17h6c0-3 3-4 3-8A6 6 0 0 0 6 9c0 4 3 5 3 8",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  plus: "M12 5v14M5 12h14",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  link: "M9 15l6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1",
};

/**
 * With an `icon` and `isBare`, the label is only spoken and shown as a tip. With `repeats`, a double click counts twice.
 * @param {string} label
 * @param {() => void} onclick
 * @param {{ icon?: keyof typeof ICONS, isBare?: boolean, kind?: string, disabled?: boolean, pressed?: boolean, repeats?: boolean }} [look]
 */
export function button(label, onclick, { icon, isBare, kind = "", disabled, pressed, repeats } = {}) {
  return h(
    "button",
    {
      type: "button",
      class: `button ${kind} ${isBare ? "bare" : ""}`,
      title: isBare && label,
      "aria-label": icon && label,
      "aria-pressed": pressed,
      "data-repeats": repeats,
      disabled,
      onclick,
    },
    icon && h("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[icon] })),
    !isBare && h("span", {}, label),
  );
}

/**
 * @param {string} label
 * @param {string | number} value
 * @param {[string | number, string][]} options
 * @param {(value: string) => void} choose
 */
export function select(label, value, options, choose) {
  const onchange = (/** @type {Event} */ event) => choose(valueOf(event));
  const items = options.map(([value, text]) => h("option", { value: String(value) }, text));
  const list = h("select", { value: String(value), "aria-label": label, onchange }, items);
  return h("label", { class: "field" }, h("span", {}, label), list);
}

/**
 * @template {string} T
 * @param {string} label
 * @param {T} value
 * @param {[T, Content][]} options
 * @param {(value: T) => void} choose
 */
export function segments(label, value, options, choose) {
  const items = options.map(([option, content]) =>
    h("button", { type: "button", "aria-pressed": option === value, onclick: () => choose(option) }, content),
  );
  return h("div", { class: "segments", role: "group", "aria-label": label }, items);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} change
 */
export function toggle(label, checked, change) {
  const box = h("input", { type: "checkbox", role: "switch", checked, onchange: () => change(!checked) });
  return h("label", { class: "toggle" }, box, label);
}

/** @param {Colour | null} colour */
export function dot(colour) {
  return h("i", { class: `dot ${colour}`, "aria-hidden": true });
}

/**
 * @param {string} label
 * @param {...Content} content
 */
export function card(label, ...content) {
  return h("section", { class: "card", "aria-label": label }, content);
}

/** @param {...Content} content */
export function note(...content) {
  return h("p", { class: "note" }, content);
}

/**
 * @param {string} label
 * @param {number} done
 * @param {number} all
 */
export function progressBar(label, done, all) {
  return h("progress", { "aria-label": label, max: all, value: done });
}

/**
 * @param {string} look
 * @param {Content[]} titles
 * @param {Content} rows
 */
export function table(look, titles, rows) {
  const head = titles.map((title) => h("th", { scope: "col" }, title));
  return h("table", { class: look }, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows));
}

/**
 * An explanation that stays folded until it is wanted.
 * @param {string} question
 * @param {...Content} paragraphs
 */
export function help(question, ...paragraphs) {
  const body = paragraphs.map((paragraph) => (typeof paragraph === "string" ? note(paragraph) : paragraph));
  return h("details", { class: "help" }, h("summary", {}, question), body);
}

/**
 * Cards that stay together where the screen is wide enough for two columns.
 * @param {...Content} content
 */
export function column(...content) {
  return h("div", { class: "column" }, content);
}

darkSystem.addEventListener("change", redraw);

/**
 * The bar at the top. Drawing it also gives the document its language and theme.
 * @param {Content} middle
 * @param {Content} [actions]
 */
export function header(middle, actions) {
  const root = document.documentElement;
  // Setting either, even to what it is, has the browser match every element's style again.
  for (const [name, value] of Object.entries({ lang: t("en", "zh-Hans"), "data-theme": isDark() ? "dark" : "light" }))
    if (root.getAttribute(name) !== value) root.setAttribute(name, value);
  const switchLanguage = () => prefer({ language: preferences.language === "zh" ? "en" : "zh" });
  const switchTheme = () => prefer({ theme: isDark() !== darkSystem.matches ? "system" : isDark() ? "light" : "dark" });
  const theme = isDark() ? t("Light theme", "浅色主题") : t("Dark theme", "深色主题");
  return h(
    "header",
    {},
    h("h1", {}, h("span", { class: "seal", lang: "zh-Hans" }, "估值"), h("span", { class: "name" }, "Guzhi")),
    middle,
    h(
      "div",
      { class: "actions" },
      actions,
      button(t("中文", "EN"), switchLanguage, { kind: "quiet language", repeats: true }),
      button(theme, switchTheme, { icon: isDark() ? "sun" : "moon", isBare: true, repeats: true }),
    ),
  );
}
