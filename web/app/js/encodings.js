// The choice of a file's encoding.

import { showDialog } from "#app/dialog.js";
import { listRow } from "#app/lists.js";
import { note, select } from "#view/controls.js";
import { h } from "#view/dom.js";
import { t } from "#view/words.js";
import { Opened } from "#wasm";

/** @returns {[string, string][]} */
function encodingNames() {
  return [
    ["gbk", t("GBK, simplified Chinese", "GBK，简体中文")],
    ["big5", t("Big5, traditional Chinese", "Big5，繁体中文")],
    ["shift_jis", t("Shift_JIS, Japanese", "Shift_JIS，日文")],
    ["euc-kr", t("EUC-KR, Korean", "EUC-KR，韩文")],
    ["windows-1251", t("Windows-1251, Cyrillic", "Windows-1251，西里尔文")],
    ["windows-1252", t("Windows-1252, Western", "Windows-1252，西欧文字")],
    ["utf-8", "UTF-8"],
    ["utf-16le", "UTF-16"],
  ];
}

/**
 * @param {string} chosen Empty to go by the file.
 * @param {(encoding: string) => void} choose
 */
export function encodingField(chosen, choose) {
  return select(
    t("Encoding", "文字编码"),
    chosen,
    [["", t("As the file says", "按文件声明")], ...encodingNames()],
    choose,
  );
}

/**
 * @param {StoredFile} file
 * @param {string} encoding
 * @returns {{ is_garbled: boolean, text: string }}
 */
function sample({ entry, contents }, encoding) {
  return JSON.parse(Opened.sample(contents, JSON.stringify({ ...entry, encoding })));
}

/** @param {StoredFile} file */
export function isGarbled(file) {
  return sample(file, "").is_garbled;
}

/**
 * Shows the file's text in each encoding, unless none of them helps.
 * @param {StoredFile} file
 * @param {(encoding: string) => void} choose
 * @returns {boolean} Whether it asks.
 */
export function askForEncoding(file, choose) {
  const readings = encodingNames().flatMap(([encoding, name]) => {
    try {
      const reading = { encoding, name, ...sample(file, encoding) };
      return reading.text || !reading.is_garbled ? [reading] : [];
    } catch {
      return [];
    }
  });
  if (!readings.length) return false;
  const row = (/** @type {typeof readings[0]} */ { encoding, name, text }) =>
    h(
      "li",
      {},
      listRow(text || "…", [name], () => choose(encoding)),
    );
  readings.sort((one, other) => Number(one.is_garbled) - Number(other.is_garbled));
  showDialog({
    title: () => t("Which of these reads right?", "哪一行文字是正常的？"),
    body: () => [
      note(
        t(
          `${file.entry.title} does not say how its names and comments are encoded.`,
          `${file.entry.title} 没有说明名字和注释的文字编码。`,
        ),
      ),
      h("ul", { class: "rows" }, readings.map(row)),
    ],
  });
  return true;
}
