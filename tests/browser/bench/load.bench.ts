/** The first load: a cold cache, gzip, 10 Mbit/s and 40 ms of latency. */

import type { Browser, Page } from "@playwright/test";

import { App, DIST, example, test, textOf } from "../support/fixtures.ts";
import { serve } from "../support/server.ts";
import { median, record, VERDICT } from "./measure.ts";

const LINE = { offline: false, latency: 40, downloadThroughput: 10e6 / 8, uploadThroughput: 10e6 / 8 };

/** Milliseconds from the start of a first visit until a frame shows what `wanted` selects. */
async function firstVisit(
  browser: Browser,
  address: string,
  wanted: string,
  act?: (page: Page) => Promise<void>,
): Promise<number> {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", LINE);
  await page.addInitScript((wanted) => {
    const watch = async (): Promise<number> => {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(wanted));
      await new Promise((drawn) => setTimeout(drawn));
      return performance.now();
    };
    Object.assign(window, { drawnAt: watch() });
  }, wanted);
  await page.goto(address, { waitUntil: "commit" });
  await act?.(page);
  const elapsed = await page.evaluate(() => Reflect.get(window, "drawnAt") as Promise<number>);
  await context.close();
  return elapsed;
}

test("the first load @load", async ({ browser, page }) => {
  const site = await serve(DIST, { gzip: true });
  const [app, log] = [new App(page), textOf(example("leak/gc.log"))];
  await page.goto(site.url, { waitUntil: "networkidle" });
  await app.paste(log);
  await app.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.close();

  const paste = async (page: Page): Promise<void> => {
    await new App(page).pasteBox.waitFor();
    await new App(page).paste(log);
  };
  const visits = [
    ["the page is drawn and takes a paste", 500, () => firstVisit(browser, site.url, ".paste-box")],
    ["a link shows its verdict", 1500, () => firstVisit(browser, link, VERDICT)],
    ["a paste made at once shows its verdict", 2500, () => firstVisit(browser, site.url, VERDICT, paste)],
  ] as const;
  for (const [work, limit, visit] of visits) record(`First load: ${work}`, await median(visit), limit, "ms");
  await site.close();
});
