import { statSync } from "node:fs";

import { expect, test } from "../support/fixtures.ts";
import { peakMemory, record, setting, untilDrawn, VERDICT, watchFreezes } from "./measure.ts";

const gib = (path: string): string => `${(statSync(path).size / 2 ** 30).toFixed(1)} GiB`;

test("a heap dump @heap-page", async ({ app, page, site }) => {
  const [dump, commandMs] = [setting("BENCH_DUMP"), Number(setting("BENCH_DUMP_MS"))];
  const work = `A heap dump of ${gib(dump)} in the page`;
  const restart = async (): Promise<void> => {
    await page.goto("about:blank");
    await page.goto(site.url, { waitUntil: "networkidle" });
  };
  const [times, freezes]: number[][] = [[], []];
  while (times.length < 3) {
    await restart();
    const longestFreeze = await watchFreezes(page);
    times.push(await untilDrawn(page, "change", () => app.open(dump), VERDICT));
    await expect(page.getByRole("treeitem").first()).toContainText("Hoard.sessions", { timeout: 60_000 });
    freezes.push(await longestFreeze());
  }
  const least = Math.min(...times);
  const detail = `${(least / 1000).toFixed(1)} s against ${(commandMs / 1000).toFixed(1)} s for the command`;
  record(`${work}: time to the verdict`, least / commandMs, 2, "×", detail);
  record(`${work}: longest freeze`, Math.min(...freezes), 100, "ms");

  await restart();
  await app.open(dump);
  const bar = page.getByRole("progressbar");
  await expect.poll(() => bar.evaluate(({ value }: HTMLProgressElement) => value)).toBeGreaterThan(0);
  const cancel = await untilDrawn(page, "click", () => app.button("Cancel").click(), "[hidden] progress");
  await expect(app.verdict).toBeHidden();
  record(`${work}: Cancel`, cancel, 100, "ms", "Pressed once progress shows");
});

test("a large heap dump @large-heap", async ({ app, page, browser }) => {
  const dump = setting("BENCH_LARGE_DUMP");
  const seconds = (await untilDrawn(page, "change", () => app.open(dump), VERDICT)) / 1000;
  const path = page.getByRole("list", { name: "Path from a GC root" });
  await expect(path).toContainText("Hoard.sessions", { timeout: 120_000 });
  const { resident, shared } = await peakMemory(browser);
  const detail = `A report in ${seconds.toFixed(0)} s; measured with the tree open`;
  record(`A heap dump of ${gib(dump)} in the page: the tab's memory`, resident - shared, 4096, "MiB", detail);
});
