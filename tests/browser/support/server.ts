import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

/** The site must work from a sub-path, as on GitHub Pages. */
const PREFIX = "/some/team/pausetrail/";

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Site {
  url: string;
  close(): Promise<void>;
}

/** Serves a folder from a sub-path on loopback. With `gzip` it packs each file once, as a host does. */
export async function serve(folder: string, { gzip = false } = {}): Promise<Site> {
  const packed = new Map<string, Buffer>();
  const pack = (name: string, body: Buffer): Buffer => {
    const once = packed.get(name) ?? gzipSync(body);
    packed.set(name, once);
    return once;
  };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    if (!pathname.startsWith(PREFIX)) return void response.writeHead(404).end();
    const name = pathname.slice(PREFIX.length) || "index.html";
    const type = MEDIA_TYPES[extname(name)] ?? "application/octet-stream";
    readFile(join(folder, name)).then(
      (body) =>
        response
          .writeHead(200, { "Content-Type": type, ...(gzip && { "Content-Encoding": "gzip" }) })
          .end(gzip ? pack(name, body) : body),
      () => response.writeHead(404).end(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}${PREFIX}`,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
}
