// Loads the one WebAssembly module that serves both the page and its workers. It keeps all that a
// new worker needs, so the page works on when the network has gone.
"use strict";

/**
 * Fetches one of the site's own files, which the single-file build holds inline.
 * @param {string} name
 * @returns {Promise<Response>}
 */
async function fetchOwn(name) {
  const inlined = document.querySelector(`link[data-file="${name}"]`);
  const response = await fetch(inlined?.getAttribute("href") ?? name);
  if (!response.ok) throw new Error(`${name} answered with status ${response.status}`);
  return response;
}

/** A worker's whole start-up. It runs there from its source text, so it captures nothing. */
function startWorker() {
  // A WebAssembly trap inside a promise must reach the page like any other error.
  self.onunhandledrejection = (event) => reportError(event.reason);
  self.onmessage = (/** @type {MessageEvent<WebAssembly.Module>} */ event) =>
    wasm_bindgen.initSync({ module: event.data });
}

/** @returns {Promise<string>} */
async function bindingsText() {
  const script = /** @type {HTMLScriptElement} */ (document.getElementById("bindings"));
  return script.text || (await fetchOwn(script.src)).text();
}

/** @returns {Promise<WebAssembly.Module>} */
async function compile() {
  const { body } = await fetchOwn("pausetrail-web_bg.wasm");
  // Not every static host knows the media type that streaming compilation insists on.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body, { headers }));
}

/** @returns {Promise<void>} */
async function start() {
  const [module, bindings] = await Promise.all([compile(), bindingsText()]);
  // A worker inherits the page's Content-Security-Policy only when it starts from a blob.
  const script = new Blob([bindings, `;(${startWorker.toString()})();`], { type: "text/javascript" });
  const address = URL.createObjectURL(script);
  window.pausetrail = {
    /** @param {string} name */
    fetchBlob: async (name) => (await fetchOwn(name)).blob(),
    spawnWorker: () => {
      const worker = new Worker(address);
      worker.postMessage(module);
      return worker;
    },
  };
  await wasm_bindgen({ module_or_path: module });
}

const starting = /** @type {HTMLElement} */ (document.getElementById("starting"));
start().then(
  () => starting.remove(),
  (error) => (starting.textContent = `Pausetrail could not start: ${error}. Try reloading the page.`),
);
