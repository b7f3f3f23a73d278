import { example, expect, test } from "../support/fixtures.ts";
import { steadyLog, Workbench } from "../support/workbench.ts";

test("an event leads to its phases and its raw line, which is explained", async ({ app, page }) => {
  const bench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  await bench.events.getByRole("button", { name: "Full", exact: true }).click();
  await expect(bench.rows).toHaveCount(2);
  await bench.rows.last().click();

  await expect(bench.drawer.getByRole("heading", { level: 2 })).toHaveText("Full GC(6): G1 Compaction Pause");
  await expect(bench.drawer).toContainText("26 MiB → 26 MiB of 32 MiB");
  await expect(bench.drawer.getByRole("table", { name: "Phases" })).toContainText("Mark live objects");
  await expect(bench.chosenLine).toContainText("GC(6) Pause Full (G1 Compaction Pause) 26M->26M(32M) 2.041ms");
  await expect(bench.drawer.getByRole("group", { name: "Explanation" })).toContainText("26M->26M(32M)");

  await bench.drawer.getByRole("listbox").press("ArrowDown");
  await expect(bench.chosenLine).toContainText("User=");
  await page.keyboard.press(",");
  await expect(bench.chosenLine).toContainText("GC(5) Pause Full");
  await page.keyboard.press("Escape");
  await expect(bench.drawer).toBeHidden();
});

test("a finding leads to the line that shows it", async ({ app }) => {
  const bench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  const cited = app.verdict.getByRole("button", { name: /^gc\.log:\d+$/ }).first();
  const line = (await cited.innerText()).split(":")[1];
  await cited.click();
  await expect(bench.chosenLine).toHaveAttribute("data-line", line);
  await expect(bench.chosenLine).toContainText("Pause");
});

test("a bar of either histogram leads to its events", async ({ app }) => {
  const bench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  const byCount = app.region("Causes").getByRole("img", { name: /commonest/ });
  const [, cause, count] = /“(.+)”, with (\d+) of/.exec((await byCount.getAttribute("aria-label")) ?? "") ?? [];
  await byCount.click({ position: { x: 20, y: 20 } });
  await expect(bench.events.getByRole("searchbox")).toHaveValue(cause);
  await expect(bench.rows).toHaveCount(Number(count));

  await bench.timeline.getByRole("img", { name: /took/ }).click({ position: { x: 40, y: 100 } });
  await expect(bench.events).toContainText("Shorter than");
  await expect(bench.rows.first()).toContainText(/0\.\d+ ms/);
});

test("the table sorts, filters and reaches both ends of a list too long to scroll pixel for pixel", async ({ app }) => {
  test.slow();
  const bench = new Workbench(app);
  await bench.openText(steadyLog(150_000, { 123_456: 400, 7: 300 }));
  const table = bench.events.getByRole("group", { name: "Event table" });
  await table.evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await expect(bench.events).toContainText("149,989 to 150,000 of 150,000 events");
  await table.press("ArrowUp");
  await expect(bench.rows.last().locator("td").last()).toHaveText("149998");
  await expect(bench.rows).toHaveCount(12);

  await bench.events.getByRole("button", { name: "Duration" }).click();
  await expect(bench.rows.first()).toContainText("400 ms");
  const atLeast = bench.events.getByRole("textbox", { name: "Lasting at least" });
  await atLeast.fill("0.1s");
  await atLeast.press("Enter");
  await expect(bench.rows.locator("td:last-child")).toHaveText(["123455", "6"]);
});

test("a link draws the timeline, and says that it has no events behind it", async ({ app, page }) => {
  const bench = new Workbench(app);
  await bench.openText(steadyLog(100, { 70: 900 }));
  await bench.goTo("60.5 to 80.5");
  await expect(bench.events).toContainText("of 20 events");
  await app.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto("about:blank");
  await page.goto(link);

  await expect(bench.range).toHaveText("60.500 s to 80.500 s");
  await expect(bench.pauses).toHaveAccessibleName(/20 pauses.*longest of 900 ms/);
  await expect(bench.events).toContainText("Open the log itself");
  await expect(app.button("Zoom in")).toBeHidden();
});
