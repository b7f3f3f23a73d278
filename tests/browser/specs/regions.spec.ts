import { example, expect, test, textOf } from "../support/fixtures.ts";

const HUMONGOUS = ["gc.log", "stdout.txt"].map((name) => example(`humongous-oom/${name}`));
const SLOW_SAFEPOINT = ["gc.log", "safepoint.log", "stdout.txt", "recording.jfr"].map((name) =>
  example(`slow-safepoint/${name}`),
);

test("a pasted log is diagnosed with no click", async ({ app, page }) => {
  await app.paste(HUMONGOUS.map(textOf).join(""));

  await expect(app.verdict).toContainText("critical");
  await expect(app.verdict).toContainText(/Pauses7Total9\.98 ms.*Longest2\.56 ms.*Full GCs2/);
  await expect(app.verdict).toContainText(/humongous-pressure/);
  await expect(app.region("What was read")).toContainText(/G1, JDK 17.*0 unknown/);

  const humongous = app.region("Causes").getByRole("row", { name: /^G1 Humongous Allocation/ });
  await expect(humongous).toContainText("resource pressure");

  const ladder = app.region("Escalation chains");
  await expect(ladder).toContainText("OOM seen");
  await expect(ladder).toContainText(/Young collection.*First Full GC.*26 MiB.*Second Full GC/);

  await expect(app.region("OOM triage")).toContainText(/Java heap space.*Automatic heap dumpYes/);
  await expect(app.region("OOM triage")).toContainText("Lab.retainArrays");

  await ladder.getByRole("button", { name: /^paste:/ }).last().click();
  await expect(page.getByText("GC(6) Pause Full (G1 Compaction Pause) 26M").last()).toBeVisible();
});

test("the empty page gives the flags for a good log", async ({ app, page }) => {
  await expect(app.verdict).toBeHidden();
  await expect(page.getByRole("main")).toContainText(/-Xlog:gc\*,safepoint.*jcmd PID VM\.log.*-Xloggc:/);
});

test("a region with nothing to show names the flag that would fill it", async ({ app }) => {
  await app.paste(textOf(example("humongous-oom/stdout.txt")));
  await expect(app.region("OOM triage")).toContainText("Java heap space");
  await expect(app.region("Causes")).toContainText("-Xlog:gc*");
  await expect(app.region("Safepoints")).toContainText(/-Xlog:.*safepoint/);
  await expect(app.region("TLAB waste")).toContainText("-Xlog:gc+tlab");
});

test("waiting for threads is kept apart from the work", async ({ app }) => {
  await app.open(...SLOW_SAFEPOINT);
  await expect(app.verdict).toContainText("slow-safepoint");
  const safepoints = app.region("Safepoints");
  await expect(safepoints).toContainText(/Longest wait[\d.]+ m?s/);
  const operations = safepoints.getByRole("table", { name: "Stops by operation" });
  await expect(operations).toContainText(/Waiting.*Working.*ParallelGC/);
  await expect(app.region("Evidence")).toContainText("Lab.");
});

test("TLAB waste is given in bytes, explained and judged", async ({ app }) => {
  await app.open(example("tlab/gc.log"));
  const tlab = app.region("TLAB waste");
  await expect(tlab).toContainText("The waste matters");
  await expect(tlab.getByRole("row").nth(1)).toContainText(/%.*[\d.]+ [KM]iB/);
  await expect(tlab).toContainText("not of the heap");
});

test("a line that no rule reads is listed with its place", async ({ app }) => {
  const log = textOf(example("healthy/gc.log"));
  const line = log.split("\n").length;
  await app.paste(`${log}[9.000s][info][gc] GC(99) Pause Sideways 9M=>1M\n`);
  await app.region("What was read").getByText("No rule reads 1 line").click();
  await expect(app.region("What was read")).toContainText(new RegExp(`paste:${line}.*Sideways`));
});

test("a typed request is set against the stops, and a bad one is explained", async ({ app }) => {
  await app.open(...HUMONGOUS);
  const requests = app.region("Slow requests");
  await requests.getByLabel("Time of a slow request").fill("2026-12-25T17:52:56.368Z");
  await requests.getByLabel("How long it took").fill("soon");
  await requests.getByLabel("How long it took").press("Enter");
  await expect(requests).toContainText("soon");
  await requests.getByLabel("How long it took").fill("6ms");
  await requests.getByLabel("How long it took").press("Enter");
  await expect(requests.getByRole("table")).toContainText("6 ms");
  await expect(requests).not.toContainText("soon");
});

for (const [title, says] of [
  ["Large arrays fill the heap", "oom-heap"],
  ["Long stops, short pauses", "slow-safepoint"],
  ["A leak, before it hurts", "live-set-growth"],
  ["A Full GC that jcmd caused", "diagnostic-gc"],
  ["Many threads waste eden", "tlab-waste"],
  ["Nothing wrong", "healthy"],
]) {
  test(`the example "${title}" is what it says`, async ({ app }) => {
    await app.button(title).click();
    await expect(app.verdict).toContainText(says);
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`the ${colorScheme} theme is accessible, and fits a phone`, async ({ app, page }) => {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    expect(await app.seriousViolations()).toEqual([]);
    await app.open(...HUMONGOUS);
    await app.button("Share").click();
    await expect(page.getByRole("textbox", { name: "Link" })).toBeVisible();
    expect(await app.seriousViolations()).toEqual([]);
    await page.setViewportSize({ width: 360, height: 740 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
}

test("every section's link is whole in a narrow window", async ({ app, page }) => {
  await app.open(...HUMONGOUS);
  await app.settled();
  for (const width of [1180, 1024, 800]) {
    await page.setViewportSize({ width, height: 900 });
    for (const link of await page.getByRole("navigation", { name: "Sections" }).getByRole("link").all()) {
      await expect(link).toBeInViewport({ ratio: 1 });
    }
  }
});

test("the first screen holds the headline, the chart and every step", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await app.open(...SLOW_SAFEPOINT);
  await app.settled();
  for (const part of [".headline", ".evidence-chart", ".steps"]) {
    await expect(app.verdict.locator(part).first()).toBeInViewport({ ratio: 1 });
  }
});

test("a chosen theme is remembered", async ({ app, page }) => {
  await app.button("Dark theme").click();
  await app.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("a chain of allocation stalls says how long threads waited", async ({ app }) => {
  const stall = (second: number) => `[${second}.000s][info][gc] Allocation Stall (worker-${second}) 250.000ms\n`;
  const cycle = "[4.000s][info][gc] GC(0) Garbage Collection (Allocation Stall) 64M(100%)->60M(94%)\n";
  await app.paste(`[0.010s][info][gc] Using The Z Garbage Collector\n${[1, 2, 3].map(stall).join("")}${cycle}`);
  await expect(app.region("Escalation chains")).toContainText(/stall/i);
  await expect(app.region("Escalation chains")).not.toContainText("stopped for 0 ms");
});
