// Records on their way out: as files, a picture or a link.

import { backup } from "#app/backup.js";
import { bookBytes, bookName } from "#app/book.js";
import { showDialog } from "#app/dialog.js";
import { download, fileName } from "#app/download.js";
import { causeOf } from "#app/errors.js";
import { scene } from "#app/position.js";
import { labelMarkers } from "#app/tree.js";
import { desk } from "#app/work.js";
import { button, note } from "#view/controls.js";
import { h, redraw, render } from "#view/dom.js";
import { drawing } from "#view/drawing.js";
import { preferences } from "#view/preferences.js";
import { t } from "#view/words.js";

const PICTURE_WIDTH = 1400;

let outcome = { text: "", isError: false };

/** @returns {Promise<Blob>} The shown position with the record's labels, and with nothing of the engine's. */
async function picture() {
  const holder = document.createElement("div");
  render(holder, drawing({ isNumbered: preferences.isNumbered, ...scene(labelMarkers()) }));
  const copy = /** @type {SVGSVGElement} */ (holder.firstChild);
  const { width: across, height: down } = copy.viewBox.baseVal;
  const [width, height] = [PICTURE_WIDTH, Math.round((PICTURE_WIDTH * down) / across)];
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob();
}

/**
 * @param {() => void | Promise<void>} action
 * @param {string} success
 */
async function tellOutcome(action, success) {
  try {
    await action();
    outcome = { text: success, isError: false };
  } catch (error) {
    outcome = { text: t(`That failed: ${causeOf(error)}`, `操作失败：${causeOf(error)}`), isError: true };
  }
  redraw();
}

/** @param {string} link */
function saveSheet(link) {
  /** @type {(label: string, remark: string, name: string, contents: () => BlobPart | Promise<BlobPart>) => Content} */
  const file = (label, remark, name, contents) => {
    const onclick = () =>
      tellOutcome(async () => download(name, new Blob([await contents()])), t("Saved.", "已保存。"));
    return h(
      "button",
      { type: "button", class: "format", onclick },
      h("b", {}, label),
      h("span", { class: "note" }, remark),
    );
  };
  const copy = () => tellOutcome(() => navigator.clipboard.writeText(link), t("The link is copied.", "链接已复制。"));
  const onfocus = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  const field = h("input", { type: "text", readonly: true, value: link, onfocus });
  return [
    h(
      "div",
      { class: "formats" },
      file("SGF", t("All variations and comments", "全部变化和注释"), fileName("sgf"), () => desk.sgf()),
      file(".psq", t("This line, for Piskvork", "当前变化，供 Piskvork 使用"), fileName("psq"), () => desk.psq()),
      file(t("Picture", "图片"), t("The stones as PNG", "局面的 PNG 图片"), fileName("png"), picture),
      file(
        t("Book", "开局库"),
        t("A .db of the open book, this record and the analysis", "当前开局库、棋谱和分析结果，存为 .db"),
        bookName() ?? fileName("db"),
        bookBytes,
      ),
    ),
    file(
      t("Backup", "备份"),
      t("Everything under Recent, in one file", "“最近的棋谱”中的全部内容，存为一个文件"),
      "guzhi-backup.json",
      backup,
    ),
    note(
      t(
        "A browser may clear what it stores, and has another store if this page is moved or renamed. Open the backup to get it all back.",
        "浏览器可能清除保存的内容；本页面移动或改名后，也可能找不到它们。打开备份即可全部恢复。",
      ),
    ),
    link &&
      h(
        "div",
        { class: "pair link" },
        h("label", { class: "field" }, h("span", {}, t("A link to this position", "当前局面的链接")), field),
        // A page that is served without HTTPS gets no clipboard.
        isSecureContext && button(t("Copy the link", "复制链接"), copy, { icon: "link", kind: "primary" }),
      ),
    h("p", { role: "status", class: outcome.isError ? "wrong" : "right" }, outcome.text),
  ];
}

export function showSaveDialog() {
  let link = "";
  tellOutcome(() => void (link = location.href.split("#")[0] + desk.link()), "");
  showDialog({ title: () => t("Save and share", "保存与分享"), body: () => saveSheet(link) });
}
