// The choice of a file's encoding.

import { select } from "#view/controls.js";
import { t } from "#view/words.js";

/** @returns {[string, string][]} */
export function encodingNames() {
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
