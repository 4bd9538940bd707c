// Does the page's main jobs in each browser, by scripted clicks: `node web/scripts/jobs.js [chromium] [firefox] [webkit]`.
// `browsers.js` says what it needs.

import { certificate } from "../tests/browser.js";
import { NAMES, inBrowser } from "./browsers.js";

async function jobs(find, proof) {
  const frame = document.querySelector("iframe");
  const sees = (selector, words) => {
    const late = new Promise((_, reject) => setTimeout(reject, 60_000, `no ${selector} with ${words}`));
    return Promise.race([find(selector, words), late]);
  };
  const press = async (words) => (await sees("button:enabled", words)).click();
  const click = async (cell) => (await sees(`[data-cell=${cell}]`)).click();
  const type = async (selector, value) =>
    Object.assign(await sees(selector), { value }).dispatchEvent(new Event("input"));
  const read = async (text) => {
    await press(/^Open$/);
    await type("dialog textarea", text);
    await press(/^Read the text$/);
  };
  const reload = () => new Promise((resolve) => ((frame.onload = resolve), frame.contentWindow.location.reload()));
  const missedFive = "(;SZ[15]PB[Ann]PW[Bo]DEALT[8];B[hh];W[ao];B[ih];W[bo];B[jh];W[co];B[kh];W[do];B[oa];W[eo])";

  const language = await sees("button.language");
  if (language.textContent === "EN") language.click();
  await click("h8");
  await sees(".counter", /^2 \/ 2$/);
  await press(/^New game$/);
  await reload();
  await press(/^Undo$/);
  await sees(".counter", /^2 \/ 2$/);

  await read("h8 a1 i8 a3 j8 a5");
  await sees(".candidates li", /Wins in 3/);
  await type(".panel textarea", "kept");
  await press(/^Forced win$/);
  await sees(".solver", /Black wins by VCF/);
  await reload();
  await sees(".move.commented", /^kept/);

  await read(missedFive);
  await press(/^Review$/);
  await press(/^Retry the errors$/);
  await sees(".prompt", /Find the forced win/);
  await click("g8");
  await sees(".prompt", /Well done/);

  const dataTransfer = new frame.contentWindow.DataTransfer();
  dataTransfer.items.add(new frame.contentWindow.File([new Uint8Array(proof)], "a.proof"));
  Object.assign(await press(/^Open$/).then(() => sees("input[type=file]")), {
    files: dataTransfer.files,
  }).dispatchEvent(new Event("change"));
  await press(/^Play against it$/);
  await click("l8");
  await sees("[data-cell=c2][aria-label*=Black]");

  await read(missedFive + missedFive);
  await press(/^Find the errors$/);
  await sees(".repeated", /2 times/);
  await press(/^Save$/);
  for (const format of [/^SGF/, /^Picture/, /^Book/, /^Backup/]) {
    const saved = new Promise((resolve) => (frame.contentWindow.HTMLAnchorElement.prototype.click = resolve));
    await press(format);
    await Promise.race([saved, sees("dialog .wrong", /./).then(({ textContent }) => Promise.reject(textContent))]);
  }
  return "ok";
}

for (const name of NAMES) {
  const words = await inBrowser(name, jobs, [...certificate()]);
  console.log(`${name}: ${words}`);
  if (words !== "ok") process.exitCode = 1;
}
