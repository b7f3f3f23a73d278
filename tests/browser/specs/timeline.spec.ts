import { example, expect, test } from "../support/fixtures.ts";
import { cellsOf, steadyLog, Workbench } from "../support/workbench.ts";

const LOG = steadyLog(100, { 70: 900 });

test("a dragged range drives the charts, the percentiles, the events and the verdict", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await expect(workbench.pauses).toHaveAccessibleName(/100 pauses, with a median of 2 ms and a longest of 900 ms/);
  await expect(app.verdict).toContainText("900 ms");

  await workbench.point(0.105);
  await page.mouse.down();
  await workbench.point(0.405);
  await expect(workbench.timeline).toContainText("30 pauses, longest 2 ms");
  await page.mouse.up();

  await expect(workbench.pauses).toHaveAccessibleName(/30 pauses, with a median of 2 ms and a longest of 2 ms/);
  const young = cellsOf(workbench.timeline.getByRole("table", { name: "Pauses by kind" }), "Young");
  await expect(young).toHaveText(["Young", "30", "60 ms", "2 ms", "2 ms", "2 ms", "2 ms"]);
  await expect(workbench.events).toContainText("1 to 12 of 30 events");
  await expect(app.verdict).not.toContainText("900 ms");
});

test("the trail, Back and Forward restore earlier ranges", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await workbench.goTo("10.5 to 90.5");
  await expect(workbench.events).toContainText("of 80 events");
  await workbench.goTo("60.5 to 80.5");
  await expect(workbench.timeline.getByRole("list", { name: "Zoom trail" }).getByRole("button")).toHaveText(["Whole run", "80 s", "20 s"]);

  await page.goBack();
  await expect(workbench.events).toContainText("of 80 events");
  await page.goForward();
  await expect(workbench.events).toContainText("of 20 events");
  await app.button("Step back").click();
  await expect(workbench.range).toHaveText("10.500 s to 90.500 s");
  await workbench.pauses.dblclick();
  await expect(workbench.events).toContainText("of 100 events");
});

test("keys, the wheel and a shifted drag zoom and pan, but not while typing", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await workbench.goTo("20 to 60");
  const steps = { w: "30.000 s to 50.000 s", d: "35.000 s to 55.000 s", s: "25.000 s to 65.000 s" };
  for (const [key, range] of Object.entries(steps)) {
    await page.keyboard.press(key);
    await expect(workbench.range).toHaveText(range);
  }
  await workbench.events.getByRole("searchbox").pressSequentially("wd0");
  await expect(workbench.range).toHaveText(steps.s);

  await app.settled();
  await page.keyboard.down("Shift");
  await workbench.drag(0.75, 0.5);
  await page.keyboard.up("Shift");
  await expect(workbench.range).toHaveText(/^3(4\.9|5\.0)\d+ s to 7(4\.9|5\.0)\d+ s$/);

  await workbench.point(0.5);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect(workbench.range).toHaveText(/^40\.\d+ s to 69\.\d+ s$/);
});

test("a time outside the run, or no time at all, is explained", async ({ app }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await workbench.goTo("500");
  await expect(workbench.timeline.getByRole("alert")).toContainText("outside this run");
  await workbench.goTo("teatime");
  await expect(workbench.timeline.getByRole("alert")).toContainText("is not a time");
});

test("one spike among 20,000 pauses is drawn, read out and opened", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(steadyLog(20_000, { 15_000: 750 }));
  await workbench.point(0.75);
  await expect(workbench.timeline.getByRole("button", { name: "Young 750 ms" })).toBeVisible();
  await page.mouse.down();
  await page.mouse.up();
  await expect(workbench.chosenLine).toContainText("GC(14999) Pause Young");

  await workbench.timeline.getByText("The charts as tables").click();
  await expect(workbench.timeline.getByRole("table", { name: /^Pauses:/ })).toContainText("750 ms");
});

test.describe("in Tokyo, on a dense screen", () => {
  test.use({ timezoneId: "Asia/Tokyo", deviceScaleFactor: 2 });

  test("times are shown and typed in uptime, UTC or local time", async ({ app }) => {
    const workbench = new Workbench(app);
    await app.open(example("leak/gc.log"));
    await workbench.goTo("17:53:09 to 17:53:11");
    await expect(workbench.range).toHaveText("2026-12-25 17:53:09.000 to 17:53:11.000");
    await app.button("Local").click();
    await expect(workbench.range).toHaveText("2026-12-26 02:53:09.000 to 02:53:11.000");
    await workbench.timeline.getByRole("button", { name: "Uptime" }).click();
    await expect(workbench.range).toHaveText(/^1\.30\d s to 3\.30\d s$/);
  });

  test("a chart has a pixel for each of the screen's", async ({ app }) => {
    const workbench = new Workbench(app);
    await workbench.openText(LOG);
    const density = (canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth;
    await expect.poll(() => workbench.pauses.evaluate(density)).toBe(2);
  });
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} workbench`, async ({ app, page }) => {
    const workbench = new Workbench(app);
    await page.emulateMedia({ colorScheme });
    await app.open(example("leak/gc.log"), example("humongous-oom/gc.log"));
    await app.button("Pin this range").first().click();
    await app.button("Zoom in").click();
    await workbench.timeline.getByText("The charts as tables").click();
    await workbench.rows.first().click();
    await expect(workbench.chosenLine).toBeVisible();
    expect(await app.seriousViolations()).toEqual([]);

    await page.keyboard.press("?");
    await expect(page.getByRole("dialog")).toContainText("Zoom in");
    expect(await app.seriousViolations()).toEqual([]);
  });
}

test("nothing overflows a phone", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await page.setViewportSize({ width: 360, height: 740 });
  await app.open(example("leak/gc.log"), example("humongous-oom/gc.log"));
  await workbench.rows.first().getByRole("button").click();
  await expect(workbench.chosenLine).toBeAttached();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
