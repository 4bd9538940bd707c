// Records on their way out: as files, a picture or a link.

import { showDialog } from "#app/dialog.js";
import { causeOf } from "#app/toast.js";
import { desk, work } from "#app/work.js";
import { button } from "#view/controls.js";
import { h, redraw } from "#view/dom.js";
import { t } from "#view/words.js";

const PICTURE_WIDTH = 1400;

let message = { text: "", isError: false };

/**
 * @param {string} ending Follows the work's name.
 * @param {Blob} contents
 */
export function download(ending, contents) {
  const name = `${work.title.replace(/\.\w+( #\d+)?$/, "$1") || "guzhi"}.${ending}`;
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** @returns {Promise<Blob>} The board as it is shown. */
async function picture() {
  const drawing = /** @type {SVGSVGElement} */ (document.querySelector(".board > svg"));
  const { width: across, height: down } = drawing.viewBox.baseVal;
  const [width, height] = [PICTURE_WIDTH, Math.round((PICTURE_WIDTH * down) / across)];
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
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
async function attempt(action, success) {
  try {
    await action();
    message = { text: success, isError: false };
  } catch (error) {
    message = { text: t(`That failed: ${causeOf(error)}`, `操作失败：${causeOf(error)}`), isError: true };
  }
  redraw();
}

/** @param {string} link */
function saveSheet(link) {
  /** @type {(label: string, note: string, ending: string, contents: () => BlobPart | Promise<Blob>) => Content} */
  const file = (label, note, ending, contents) => {
    const onclick = () => attempt(async () => download(ending, new Blob([await contents()])), t("Saved.", "已保存。"));
    return h(
      "button",
      { type: "button", class: "format", onclick },
      h("b", {}, label),
      h("span", { class: "note" }, note),
    );
  };
  const copy = () => attempt(() => navigator.clipboard.writeText(link), t("The link is copied.", "链接已复制。"));
  const onfocus = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  const field = h("input", { type: "text", readonly: true, value: link, onfocus });
  return [
    h(
      "div",
      { class: "formats" },
      file("SGF", t("All variations and comments", "全部变化和注释"), "sgf", () => desk.sgf()),
      file(".psq", t("This line, for Piskvork", "当前变化，供 Piskvork 使用"), "psq", () => desk.psq()),
      file(t("Picture", "图片"), t("The board as PNG", "棋盘的 PNG 图片"), "png", picture),
    ),
    link &&
      h(
        "div",
        { class: "pair link" },
        h("label", { class: "field" }, h("span", {}, t("A link to this position", "当前局面的链接")), field),
        // A page that is served without HTTPS gets no clipboard.
        isSecureContext && button(t("Copy the link", "复制链接"), copy, { icon: "link", kind: "primary" }),
      ),
    h("p", { role: "status", class: message.isError ? "wrong" : "right" }, message.text),
  ];
}

export function showSaveDialog() {
  let link = "";
  attempt(() => void (link = location.href.split("#")[0] + desk.link()), "");
  showDialog({ title: () => t("Save and share", "保存与分享"), body: () => saveSheet(link) });
}
