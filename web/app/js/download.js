// Handing a file to the browser.

import { entry } from "#app/work.js";

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function download(name, contents) {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(contents), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** @param {string} ending Follows the work's name. */
export function fileName(ending) {
  return `${entry.title.replace(/\.\w+( #\d+)?$/, "$1") || "guzhi"}.${ending}`;
}
