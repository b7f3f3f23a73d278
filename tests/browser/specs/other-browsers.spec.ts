// The main path in Firefox and WebKit. One that is not installed is skipped, unless ALL_BROWSERS is set.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { By, Key, until, type WebDriver, type WebElement } from "selenium-webdriver";

import { DIST, example, expect, test, textOf } from "../support/fixtures.ts";
import { onPath } from "../support/programs.ts";
import { ENGINES, withBrowser } from "../support/webdriver.ts";

const PATIENCE_MS = 60_000;

const find = (browser: WebDriver, css: string): Promise<WebElement> => browser.wait(until.elementLocated(By.css(css)), PATIENCE_MS);
const named = (browser: WebDriver, name: string): Promise<WebElement> => find(browser, `[aria-label="${name}"]`);

async function says(browser: WebDriver, name: string, words: string): Promise<void> {
  const text = () => browser.executeScript<string>(`return document.querySelector('[aria-label="${name}"]')?.textContent ?? ""`);
  await expect.poll(text, { timeout: PATIENCE_MS }).toContain(words);
}

const chord = (browser: WebDriver, key: string): Promise<void> => browser.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();

/** Copies from a field of the test's own, and pastes with the keys. */
async function paste(browser: WebDriver, text: string): Promise<void> {
  await find(browser, "#open-files");
  const box = await named(browser, "Paste logs");
  const source = await browser.executeScript<WebElement>((text: string) => {
    const source = document.body.appendChild(document.createElement("textarea"));
    source.value = text;
    source.focus({ preventScroll: true });
    source.select();
    return source;
  }, text);
  await chord(browser, "c");
  await browser.executeScript((source: HTMLElement) => source.remove(), source);
  await browser.executeScript((box: HTMLElement) => box.focus(), box);
  await chord(browser, "v");
}

for (const [name, engine] of Object.entries(ENGINES)) {
  test(`in ${name}: a paste, a file, Back, a link and the single file`, async ({ site }) => {
    const missing = engine.needs.filter((program) => !onPath(program));
    test.skip(missing.length > 0 && !process.env.ALL_BROWSERS, `Not on PATH: ${missing.join(", ")}`);
    expect(missing).toEqual([]);
    test.setTimeout(5 * PATIENCE_MS);

    await withBrowser(engine, async (browser) => {
      await test.step("two pastes, with a chart", async () => {
        await browser.get(site.url);
        await paste(browser, textOf(example("humongous-oom/gc.log")).trimEnd());
        await says(browser, "Verdict", "humongous-pressure");
        await paste(browser, textOf(example("humongous-oom/stdout.txt")));
        await says(browser, "OOM triage", "Java heap space");
        const isPainted = (canvas: HTMLCanvasElement) =>
          canvas.height > 0 && canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
        const chart = await find(browser, 'canvas[aria-label^="Pauses."]');
        await expect.poll(() => browser.executeScript(isPainted, chart)).toBe(true);
      });

      await test.step("a file, and Back", async () => {
        await (await find(browser, "#open-files")).sendKeys(example("leak/gc.log"));
        await says(browser, "JVMs", "gc.log");
        await browser.executeScript(() => history.back());
        await browser.wait(async () => (await browser.findElements(By.id("jvms"))).length === 0, PATIENCE_MS);
      });

      await test.step("a link", async () => {
        await (await find(browser, "#share")).click();
        const link = await (await named(browser, "Link")).getAttribute("value");
        await browser.get("about:blank");
        await browser.get(String(link));
        await says(browser, "What was read", "Opened from a link");
        await says(browser, "Escalation chains", "OOM seen");
      });

      await test.step("the single file", async () => {
        await browser.get(pathToFileURL(join(DIST, "pausetrail.html")).href);
        await (await find(browser, "#open-files")).sendKeys(example("leak/gc.log"));
        await says(browser, "Verdict", "live-set-growth");
      });
    });
  });
}
