/** Instruments for the page, and the record that `cargo xtask bench` reads. */

import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

import type { Browser, Page } from "@playwright/test";

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run \`cargo xtask bench\``);
  return value;
}

export const LOG = setting("BENCH_LOG");
export const FOLDER = setting("BENCH_FOLDER");

export const VERDICT = "#verdict";
/** A report of which no part is still being worked out or drawn. */
export const WHOLE_REPORT = "body:not(:has([aria-busy=true])) #verdict";

/** Records a figure, which meets its target when it is no more than `limit`. */
export function record(work: string, value: number, limit: number, unit: string, detail = ""): void {
  const row = JSON.stringify({ work, value, limit, unit, detail });
  appendFileSync(join(FOLDER, "rows.jsonl"), `${row}\n`);
}

/** The middle of five readings. */
export async function median(read: () => Promise<number>): Promise<number> {
  const readings: number[] = [];
  while (readings.length < 5) readings.push(await read());
  return readings.sort((a, b) => a - b)[2];
}

/**
 * Milliseconds from the event that `act` causes until a frame is drawn that shows what `wanted`
 * selects. The page times itself, so driving it costs nothing.
 */
export async function untilDrawn(
  page: Page,
  event: string,
  act: () => Promise<void>,
  wanted: string,
): Promise<number> {
  const watch = await page.evaluateHandle(
    ({ event, wanted }) => {
      const time = async (): Promise<number> => {
        const { timeStamp } = await new Promise<Event>((heard) => {
          addEventListener(event, heard, { capture: true, once: true });
        });
        do await new Promise(requestAnimationFrame);
        while (!document.querySelector(wanted));
        await new Promise((drawn) => setTimeout(drawn));
        return performance.now() - timeStamp;
      };
      return { elapsed: time() };
    },
    { event, wanted },
  );
  await act();
  return watch.evaluate(({ elapsed }) => elapsed);
}

/** Starts to watch the main thread. The function returned gives its longest stall so far. */
export async function watchFreezes(page: Page): Promise<() => Promise<number>> {
  const watch = await page.evaluateHandle(() => {
    const watch = { longest: 0, lastTick: performance.now() };
    setInterval(() => {
      watch.longest = Math.max(watch.longest, performance.now() - watch.lastTick);
      watch.lastTick = performance.now();
    }, 5);
    return watch;
  });
  return () => watch.evaluate(({ longest }) => longest);
}

/**
 * The peak resident MiB of the largest renderer, which holds a page and its workers, and how much
 * of that is Chromium's own code, which all tabs share. Linux only.
 */
export async function peakMemory(browser: Browser): Promise<{ resident: number; shared: number }> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const figures = renderers.map(({ id }) => {
    const status = readFileSync(`/proc/${id}/status`, "utf8");
    const mib = (field: string): number => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
    return { resident: mib("VmHWM"), shared: mib("RssFile") };
  });
  return figures.sort((a, b) => b.resident - a.resident)[0];
}

/** Milliseconds for a worker to read a file's stream and do nothing with it. */
export async function drainTime(page: Page, path: string): Promise<number> {
  await page.goto("about:blank");
  await page.setContent('<input type="file">');
  const input = page.locator("input");
  await input.setInputFiles(path);
  return input.evaluate(async ({ files }: HTMLInputElement) => {
    const source = `onmessage = async ({ data }) => {
      const start = performance.now();
      for (const reader = data.stream().getReader(); !(await reader.read()).done; );
      postMessage(performance.now() - start);
    }`;
    const worker = new Worker(URL.createObjectURL(new Blob([source])));
    worker.postMessage(files?.[0]);
    return new Promise<number>((done) => (worker.onmessage = ({ data }) => done(Number(data))));
  });
}
