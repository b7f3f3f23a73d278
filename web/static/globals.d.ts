/** What wasm-bindgen's script defines. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
};

interface Window {
  /** What start.js offers to the Rust code. */
  pausetrail: {
    fetchBlob(name: string): Promise<Blob>;
    spawnWorker(): Worker;
  };
}
