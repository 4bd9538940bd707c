// Starts the page, and joins its tabs, dialogs and keys.

import { article } from "#app/article.js";
import { dialog } from "#app/dialog.js";
import { loadEngine, want } from "#app/engine.js";
import { openFile, openText, showOpenDialog } from "#app/open.js";
import { benchTask, showOptions } from "#app/options.js";
import { play } from "#app/play.js";
import { reviewing } from "#app/reviewing.js";
import { showSaveDialog } from "#app/save.js";
import { study } from "#app/study.js";
import { causeOf, toast } from "#app/toast.js";
import { resumeWork, store, work } from "#app/work.js";
import { button, card, header } from "#view/controls.js";
import { h, mount, redraw } from "#view/dom.js";
import { closeLine, isShortcut, stage } from "#view/stage.js";
import { t } from "#view/words.js";

/** @type {Record<TabId, Tab>} */
const TABS = { play, study, review: reviewing, article };
const TAB_IDS = /** @type {TabId[]} */ (Object.keys(TABS));

/** @param {TabId} id */
function openTab(id) {
  closeLine();
  work.tab = id;
  TABS[id].enter?.();
  store();
}

function page() {
  const tab = TABS[work.tab];
  want(benchTask() ?? tab.task());
  const link = (/** @type {TabId} */ id) =>
    h(
      "button",
      { type: "button", "aria-current": id === work.tab && "page", onclick: () => openTab(id) },
      TABS[id].name(),
    );
  const actions = [
    button(t("Open", "打开"), showOpenDialog, { icon: "open", kind: "quiet shrinks" }),
    button(t("Save", "保存"), showSaveDialog, { icon: "save", kind: "quiet shrinks" }),
    button(t("Settings", "设置"), showOptions, { icon: "settings", isBare: true }),
  ];
  return [
    header(h("nav", {}, TAB_IDS.map(link)), actions),
    h("main", {}, stage(tab.stage()), h("div", { class: "panel", key: work.tab }, tab.panel())),
    dialog(),
    toast(),
  ];
}

/** @param {KeyboardEvent} event */
function press(event) {
  /** @type {Record<string, () => void>} */
  const keys = { o: showOpenDialog, s: showSaveDialog, "?": showOptions, ...TABS[work.tab].keys };
  TAB_IDS.forEach((id, index) => (keys[index + 1] = () => openTab(id)));
  const action = isShortcut(event) && keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
  redraw();
}

/**
 * Opens what was dropped or pasted, unless it is text for a field.
 * @param {Event} event
 * @param {DataTransfer | null} data
 */
function take(event, data) {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  const isForField = event.target instanceof Element && event.target.closest("input[type=text], textarea");
  if (!file && (isForField || !text)) return;
  event.preventDefault();
  if (file) openFile(file);
  else if (text) openText(text);
}

/** The link is then taken off the address, so that a reload keeps what was done after it. */
function openLink() {
  const link = location.href;
  if (!location.hash.startsWith("#guzhi=")) return;
  history.replaceState({ work: work.id }, "", link.split("#")[0]);
  openText(link, t("The link", "这个链接"));
}

try {
  await loadEngine();
  await resumeWork();
  openLink();
  mount(page);
  addEventListener("hashchange", openLink);
  addEventListener("keydown", press);
  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("drop", (event) => take(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
} catch (error) {
  const title = t("Guzhi cannot start in this browser", "Guzhi 无法在这个浏览器中启动");
  const advice = t(
    "It needs WebAssembly with SIMD, as in browsers since 2023.",
    "它需要支持 SIMD 的 WebAssembly，2023 年以后的浏览器都可以。",
  );
  mount(() => [
    header(null),
    h("main", {}, card(title, h("h2", {}, title), h("p", {}, advice), h("p", { class: "note" }, causeOf(error)))),
  ]);
}
