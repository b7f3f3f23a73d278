// Debian's Firefox and WebKit, over WebDriver. Playwright drives only its own patched builds of them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

import { expect } from "@playwright/test";
import { Builder, type WebDriver } from "selenium-webdriver";

import { onPath } from "./programs.ts";

export interface Engine {
  /** The programs that it needs on PATH. */
  needs: string[];
  driver(port: number): string[];
  capabilities(): Record<string, unknown>;
}

export const ENGINES: Record<string, Engine> = {
  Firefox: {
    needs: ["firefox-esr", "geckodriver"],
    driver: (port) => ["geckodriver", `--port=${port}`, "--websocket-port=0"],
    capabilities: () => ({
      browserName: "firefox",
      "moz:firefoxOptions": { binary: onPath("firefox-esr"), args: ["-headless"] },
    }),
  },
  WebKit: {
    needs: ["WebKitWebDriver", "xvfb-run"],
    driver: (port) => ["xvfb-run", "--auto-servernum", "WebKitWebDriver", `--port=${port}`],
    capabilities: () => ({ browserName: "MiniBrowser" }),
  },
};

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts a browser, lends it to `use`, and ends all that was started. */
export async function withBrowser(engine: Engine, use: (browser: WebDriver) => Promise<void>): Promise<void> {
  const port = await freePort();
  const [program, ...args] = engine.driver(port);
  // In a process group of its own, so that the display ends with it.
  const driver = spawn(program, args, { detached: true, stdio: "ignore" });
  try {
    const address = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${address}/status`)).toPass({ timeout: 30_000 });
    const browser = await new Builder().disableEnvironmentOverrides().usingServer(address).withCapabilities(engine.capabilities()).build();
    await use(browser).finally(() => browser.quit());
  } finally {
    if (driver.pid && driver.exitCode === null) process.kill(-driver.pid);
  }
}
