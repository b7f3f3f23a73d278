/** What wasm-bindgen's script defines. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
};

/** What start.js and a worker tell each other. Other messages have neither field. */
interface ModuleMessage {
  wantsModule?: string;
  /** Null if it could not be fetched. */
  module?: WebAssembly.Module | null;
}

interface Window {
  /** What start.js offers to the Rust code. */
  pausetrail: {
    fetchBlob(name: string): Promise<Blob>;
    spawnWorker(): Worker;
  };
  /** What shell.js offers. */
  pausetrailShell: {
    leave(): (string | File)[];
    tell(words: string): void;
  };
}
