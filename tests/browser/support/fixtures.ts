import { readFileSync } from "node:fs";
import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { serve, type Site } from "./server.ts";

export { expect };

const ROOT = join(import.meta.dirname, "../../..");
export const DIST = join(ROOT, "dist");

/** The path of a file in tests/samples. */
export const sample = (name: string): string => join(ROOT, "tests/samples", name);

/** The path of a file of one of the page's examples, such as `leak/gc.log`. */
export const example = (name: string): string => join(ROOT, "web/examples", name);

/** The path of something that the first release wrote. */
export const frozen = (name: string): string => join(ROOT, "crates/share/tests/frozen/c1f608a", name);

export const textOf = (path: string): string => readFileSync(path, "utf8");

/** The page, driven by its accessible names. */
export class App {
  readonly page: Page;
  readonly pasteBox: Locator;
  readonly verdict: Locator;
  readonly alert: Locator;
  readonly whatWasRead: Locator;

  constructor(page: Page) {
    this.page = page;
    this.pasteBox = page.getByRole("textbox", { name: "Paste logs" });
    this.verdict = this.region("Verdict");
    this.whatWasRead = this.region("What was read");
    this.alert = page.getByRole("alert");
  }

  /** The page, once the last of its modules has arrived. */
  static async load(page: Page, url: string): Promise<App> {
    const lastModule = page.waitForEvent("requestfinished", (request) => request.url().endsWith("heap_bg.wasm"));
    await Promise.all([lastModule, page.goto(url)]);
    const app = new App(page);
    await app.started();
    return app;
  }

  region(name: string): Locator {
    return this.page.getByRole("region", { name });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name });
  }

  /** Waits until the page's code has taken over from the static shell. */
  async started(): Promise<void> {
    await expect(this.page.locator("#open-files")).toBeAttached();
    await expect(this.page.locator("#shell")).toHaveCount(0);
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.started();
  }

  /** Pastes through the clipboard, over what the box holds. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.pasteBox.press("ControlOrMeta+a");
    await this.pasteBox.press("ControlOrMeta+v");
  }

  /** Pastes wherever the keyboard is, with nothing selected. */
  async pasteHere(text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+v");
  }

  async drop(target: Locator, name: string, text: string): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle(
      ({ name, text }) => {
        const data = new DataTransfer();
        data.items.add(new File([text], name));
        return data;
      },
      { name, text },
    );
    await target.dispatchEvent("drop", { dataTransfer });
  }

  /** Opens Share, and gives the link. */
  async link(): Promise<string> {
    await this.button("Share").click();
    return this.page.getByRole("textbox", { name: "Link" }).inputValue();
  }

  /** Waits until every answer has come and been drawn. */
  async settled(): Promise<void> {
    await expect(this.verdict).toBeVisible();
    await expect(this.page.locator("[aria-busy=true]")).toHaveCount(0);
  }

  async open(...paths: string[]): Promise<void> {
    await this.page.getByLabel("Open files").setInputFiles(paths);
  }

  async openBytes(name: string, buffer: Buffer): Promise<void> {
    const file = { name, buffer, mimeType: "application/octet-stream" };
    await this.page.getByLabel("Open files").setInputFiles(file);
  }

  /** Clicks something that saves a file, and returns the file's text. */
  async saved(button: Locator): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return textOf(await download.path());
  }

  /** What axe finds that is serious or worse. */
  async seriousViolations(): Promise<string[]> {
    const { violations } = await new AxeBuilder({ page: this.page }).analyze();
    return violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  }
}

export const test = base.extend<{ site: Site; app: App }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern for dependencies.
  site: async ({}, use) => {
    const site = await serve(DIST);
    await use(site);
    await site.close();
  },

  /** The empty page, loaded. A panic or a breach of the policy in the page fails the test. */
  app: async ({ page, site }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (/Content Security Policy|panicked/.test(message.text())) faults.push(message.text());
    });
    const app = await App.load(page, site.url);
    await use(app);
    expect(faults).toEqual([]);
  },
});
