import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";

import { type App, expect, test } from "../support/fixtures.ts";
import {
  drainTime,
  FOLDER,
  LOG,
  median,
  peakMemory,
  record,
  untilDrawn,
  VERDICT,
  watchFreezes,
  WHOLE_REPORT,
} from "./measure.ts";
import { stretch } from "./stretch.ts";

const NAME = `\`${basename(LOG)}\``;

const timeToOpen = (app: App, path: string, wanted: string): Promise<number> =>
  untilDrawn(app.page, "change", () => app.open(path), wanted);

/** Loads the page afresh, with nothing open, and leaves it the half second that a hand would. */
async function restart(app: App, url: string): Promise<void> {
  await app.page.goto("about:blank");
  await app.page.goto(url, { waitUntil: "networkidle" });
  await expect(app.pasteBox).toBeVisible();
}

test("from a file to the verdict @page", async ({ app, site }) => {
  const drain = await median(() => drainTime(app.page, LOG));
  const ours = await median(async () => {
    await restart(app, site.url);
    return timeToOpen(app, LOG, VERDICT);
  });
  const rate = (statSync(LOG).size / ours / 1000).toFixed(0);
  const detail = `${ours.toFixed(0)} ms (${rate} MB/s) against ${drain.toFixed(0)} ms to stream it`;
  record(`The page, from choosing ${NAME} to the verdict`, ours / drain, 2.5, "×", detail);
});

test("a zoom @zoom", async ({ app, page }) => {
  await timeToOpen(app, LOG, WHOLE_REPORT);
  const press = (key: string): Promise<number> =>
    untilDrawn(page, "keydown", () => page.keyboard.press(key), WHOLE_REPORT);
  const zoom = await median(async () => {
    const whole = await app.verdict.innerText();
    const elapsed = await press("w");
    expect(await app.verdict.innerText()).not.toBe(whole);
    await press("0");
    return elapsed;
  });
  record(`A zoom on ${NAME}, until all is redrawn`, zoom, 100, "ms");
});

test("a gigabyte @gigabyte", async ({ app, page, site, browser }) => {
  const log = join(FOLDER, "gigabyte.log");
  stretch(LOG, log, 2 ** 30);

  const longestFreeze = await watchFreezes(page);
  const seconds = (await timeToOpen(app, log, WHOLE_REPORT)) / 1000;
  const work = "A 1 GiB log in the page";
  const { resident, shared } = await peakMemory(browser);
  const detail = `And ${shared.toFixed(0)} MiB of Chromium's code; a report in ${seconds.toFixed(1)} s`;
  record(`${work}: the tab's memory`, resident - shared, 400, "MiB", detail);
  record(`${work}: longest freeze`, await longestFreeze(), 100, "ms");

  await restart(app, site.url);
  await app.open(log);
  const bar = page.getByRole("progressbar");
  await expect.poll(() => bar.evaluate(({ value }: HTMLProgressElement) => value)).toBeGreaterThan(0);
  const cancel = await untilDrawn(page, "click", () => app.button("Cancel").click(), "[hidden] progress");
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(1);
  await expect(app.verdict).toBeHidden();
  record(`${work}: Cancel`, cancel, 100, "ms", "Pressed once progress shows");
});

test("pastes @paste", async ({ app, page, site }) => {
  const text = readFileSync(LOG).toString("utf8", 0, 20_000_000);
  const pastes = [
    { size: "1,000 lines", text: text.split("\n", 1000).join("\n"), limit: 100 },
    { size: `${(text.length / 1e6).toFixed(0)} MB`, text, limit: 1000 },
  ];
  for (const { size, text, limit } of pastes) {
    const elapsed = await median(async () => {
      await restart(app, site.url);
      return untilDrawn(page, "paste", () => app.paste(text), VERDICT);
    });
    record(`A paste of ${size}, to the verdict`, elapsed, limit, "ms");
  }
});
