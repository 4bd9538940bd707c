// The page's side of the worker.
//
// A page from disk gets no shared memory, so a running search cannot be told to stop. A short one is waited for,
// and a long one is ended with its worker.

import { bytesOf } from "#app/base64.js";
import { causeOf, failure } from "#app/errors.js";
import { warn, withdraw } from "#app/warnings.js";
import { redraw } from "#view/dom.js";
import { t } from "#view/words.js";
import init from "#wasm";

/** Waiting this long for a cancelled job costs no more than a new worker. */
const GRACE = 120;
/** A worker that is silent for so much longer than its job allows is taken for dead. */
const PATIENCE = 20_000;
const BETWEEN_DRAWINGS = 200;
/** The time of these jobs grows with their input. */
const OPEN_ENDED = ["review", "tabulate", "verify", "bench"];

/**
 * @typedef {object} Order
 * @property {{ job: string, file?: Uint8Array }} message
 * @property {boolean} spendsWorker Whether the worker is replaced after it, as its memory never shrinks.
 * @property {number} milliseconds The longest that it may go without news.
 * @property {number} ends When it is sure to be over, by `performance.now()`.
 * @property {boolean} isRetry
 * @property {AbortSignal} signal
 * @property {(news: any) => void} hear
 * @property {(result: any) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/** @type {WebAssembly.Module} */
let module;
/** @type {Worker} */
let worker;
let script = "";
let watchdog = 0;
let nextDrawing = 0;
let hasNews = false;
/** @type {Order | null} */
let running = null;
/** @type {Order | null} */
let waiting = null;
/** @type {{ key: string, controller: AbortController, hasFailed?: boolean } | null} */
let wanted = null;

export async function loadEngine() {
  const packed = bytesOf(document.getElementById("engine")?.textContent ?? "");
  const whole = new ReadableStream({
    start(stream) {
      stream.enqueue(packed);
      stream.close();
    },
  });
  const bytes = await new Response(whole.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  module = await WebAssembly.compile(bytes);
  script = URL.createObjectURL(await (await fetch(import.meta.resolve("#app/worker.js"))).blob());
  startWorker();
  await init({ module_or_path: module });
}

function startWorker() {
  worker = new Worker(script);
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => {
    event.preventDefault();
    recover(new Error(event.message));
  };
  worker.postMessage({ bindings: import.meta.resolve("#wasm"), module });
}

function dropWorker() {
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  clearTimeout(watchdog);
  running = null;
}

/**
 * Runs a job, once the one before it is over.
 * @template {keyof Jobs} Name
 * @param {Name} name
 * @param {Jobs[Name][0]} details
 * @param {AbortSignal} signal
 * @param {(news: Jobs[Name][1]) => void} [hear]
 * @returns {Promise<Jobs[Name][2]>}
 */
export function run(name, details, signal, hear = () => {}) {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const milliseconds = "milliseconds" in details ? details.milliseconds : name === "bench" ? 20 * PATIENCE : 0;
    const ends = OPEN_ENDED.includes(name) ? Infinity : performance.now() + milliseconds;
    const file = "file" in details ? details.file : undefined;
    const message = { job: JSON.stringify({ job: name, ...details, file: undefined }), file };
    waiting = {
      message,
      spendsWorker: name === "verify",
      milliseconds,
      ends,
      isRetry: false,
      signal,
      hear,
      resolve,
      reject,
    };
    dispatch();
  });
}

function dispatch() {
  if (running?.signal.aborted && running.ends > performance.now() + GRACE) dropWorker();
  if (running || !waiting || waiting.signal.aborted) return;
  if (!worker.onmessage) startWorker();
  [running, waiting] = [waiting, null];
  worker.postMessage(running.message);
  watch(running);
}

/** @param {Order} order */
function watch({ milliseconds }) {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => recover(failure("it gives no answer", "没有应答")), 3 * milliseconds + PATIENCE);
}

/** @param {{ news?: string, result?: string, error?: { message: string, cause: unknown } }} message */
function receive({ news, result, error }) {
  const order = running;
  if (error !== undefined) return recover(new Error(error.message, error));
  if (!order) return;
  if (result === undefined) watch(order);
  else {
    clearTimeout(watchdog);
    running = null;
    if (order.spendsWorker) dropWorker();
    dispatch();
  }
  if (order.signal.aborted) return;
  if (news !== undefined) order.hear(JSON.parse(news));
  if (result !== undefined) order.resolve(JSON.parse(result));
  showNews();
}

/** The first news is drawn at once, and what follows it closely is drawn together. */
export function showNews() {
  hasNews = true;
  if (nextDrawing) return;
  redraw();
  hasNews = false;
  nextDrawing = setTimeout(() => {
    nextDrawing = 0;
    if (hasNews) showNews();
  }, BETWEEN_DRAWINGS);
}

/**
 * The worker holds nothing that the page lacks, so a new one simply starts the job again.
 * @param {Error} error
 */
function recover(error) {
  const order = running;
  dropWorker();
  if (order?.isRetry) order.reject(error);
  else if (order && !order.signal.aborted) waiting = { ...order, isRetry: true };
  dispatch();
}

/**
 * Makes `task` the one that runs.
 * @param {Task | null} task
 */
export function want(task) {
  if (task?.key === wanted?.key) return;
  wanted?.controller.abort();
  withdraw("engine");
  clearTimeout(nextDrawing);
  nextDrawing = 0;
  wanted = task && { key: task.key, controller: new AbortController() };
  dispatch();
  if (!task || !wanted) return;
  const mine = wanted;
  const report = (/** @type {unknown} */ error) => {
    if (mine.controller.signal.aborted) return;
    mine.hasFailed = true;
    const text = () => t(`The engine failed twice: ${causeOf(error)}`, `引擎连续两次出错：${causeOf(error)}`);
    warn("engine", text, () => (wanted = null));
  };
  task.start(mine.controller.signal).catch(report).finally(redraw);
}

/** Whether the engine has given up on the task that is wanted. */
export function hasFailed() {
  return Boolean(wanted?.hasFailed);
}
