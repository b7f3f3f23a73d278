// Loads the WebAssembly modules of the page and its workers. It keeps all that a new worker needs,
// so the page works on when the network has gone.
"use strict";

/**
 * The files of each module, in order of need. The page starts once it has the first. The others
 * follow in the background whatever the user opens, so no request tells the host what that was.
 * @type {Record<string, string>}
 */
const MODULES = { page: "pausetrail-web", reader: "pausetrail-web-reader", heap: "pausetrail-web-heap" };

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

/**
 * The script of a module, as a function that gives fresh bindings each time. A worker may load no
 * script once it runs, so it is started with those of all modules.
 * @param {string} name
 * @returns {Promise<string>}
 */
async function bindingsMaker(name) {
  const text = await (await fetchOwn(`${MODULES[name]}.js`)).text();
  return `${name}() {\n${text}\nreturn wasm_bindgen;\n}`;
}

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiled = new Map();

/**
 * Compiles a module once. One that could not be fetched is tried again when it is next needed.
 * The next is fetched as soon as the line is free.
 * @param {string} name
 * @returns {Promise<WebAssembly.Module>}
 */
function compile(name) {
  const names = Object.keys(MODULES);
  const next = names[names.indexOf(name) + 1];
  const flush = () => void (next && compile(next).catch(() => null));
  // Not every static host knows the media type that streaming compilation insists on.
  const headers = { "Content-Type": "application/wasm" };
  const module =
    compiled.get(name) ??
    fetchOwn(`${MODULES[name]}_bg.wasm`).then(({ body }) =>
      WebAssembly.compileStreaming(new Response(body?.pipeThrough(new TransformStream({ flush })), { headers })),
    );
  compiled.set(name, module);
  module.catch(() => compiled.delete(name));
  return module;
}

/**
 * A worker's whole start-up. It runs there from its source text, so it captures nothing.
 * @param {Record<string, () => typeof wasm_bindgen>} makeBindings
 */
function startWorker(makeBindings) {
  // A WebAssembly trap inside a promise must reach the page like any other error.
  self.onunhandledrejection = (event) => reportError(event.reason);
  /** @type {(module: WebAssembly.Module | null) => void} */
  let deliver = () => undefined;
  /**
   * What the page sent before the readers had arrived.
   * @type {unknown[] | null}
   */
  let early = [];
  // This listener is the first, and keeps its messages from the Rust code's.
  self.addEventListener("message", (/** @type {MessageEvent<ModuleMessage>} */ event) => {
    if (event.data.module === undefined) return void early?.push(event.data);
    event.stopImmediatePropagation();
    deliver(event.data.module);
  });
  /** @type {(name: string) => Promise<unknown>} */
  const instantiate = async (name) => {
    self.postMessage({ wantsModule: name });
    /** @type {WebAssembly.Module | null} */
    const module = await new Promise((delivered) => (deliver = delivered));
    if (!module) throw new Error(`the ${name} module could not be fetched`);
    const bindings = makeBindings[name]();
    bindings.initSync({ module });
    return bindings;
  };
  Object.assign(self, { pausetrail: { instantiate } });
  void instantiate("reader").then(() => {
    const waiting = early ?? [];
    early = null;
    for (const data of waiting) self.dispatchEvent(new MessageEvent("message", { data }));
  });
}

/**
 * @param {string} address Of its script.
 * @returns {Worker}
 */
function spawnWorker(address) {
  const worker = new Worker(address);
  worker.addEventListener("message", (/** @type {MessageEvent<ModuleMessage>} */ event) => {
    if (event.data.wantsModule === undefined) return;
    event.stopImmediatePropagation();
    compile(event.data.wantsModule).then(
      (module) => worker.postMessage({ module }),
      () => worker.postMessage({ module: null }),
    );
  });
  return worker;
}

const parsed = new Promise((done) =>
  document.readyState === "loading" ? addEventListener("DOMContentLoaded", done) : done(null),
);

/** @returns {Promise<void>} */
async function start() {
  const later = Object.keys(MODULES).slice(1);
  const page = compile("page");
  const [module, makers] = await Promise.all([page, Promise.all(later.map(bindingsMaker)), parsed]);
  // A worker inherits the page's Content-Security-Policy only when it starts from a blob.
  const script = `(${startWorker.toString()})({${makers.join(",")}});`;
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  window.pausetrail = {
    /** @param {string} name */
    fetchBlob: async (name) => (await fetchOwn(name)).blob(),
    spawnWorker: () => spawnWorker(address),
  };
  await wasm_bindgen({ module_or_path: module });
}

start().catch(async (error) => {
  await parsed;
  window.pausetrailShell.tell(`Pausetrail could not start: ${error}. Try reloading the page.`);
});
