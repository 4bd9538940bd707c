// The worker's side. An import map does not reach here, so the first message brings the bindings' address.

/** @type {Promise<import("#wasm").Thinker>} */
let thinker;

onmessage = async ({ data }) => {
  try {
    if (data.module) thinker = start(data.bindings, data.module);
    const ready = await thinker;
    if (data.job)
      postMessage({ result: ready.run(data.job, data.file ?? new Uint8Array(), (news) => postMessage({ news })) });
  } catch (error) {
    const { message, cause } = error instanceof Error ? error : new Error(String(error));
    postMessage({ error: { message, cause } });
  }
};

/**
 * @param {string} address
 * @param {WebAssembly.Module} module
 */
async function start(address, module) {
  /** @type {typeof import("#wasm")} */
  const bindings = await import(address);
  await bindings.default({ module_or_path: module });
  return new bindings.Thinker();
}
