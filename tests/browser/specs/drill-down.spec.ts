import { example, expect, test } from "../support/fixtures.ts";
import { steadyLog, Workbench } from "../support/workbench.ts";

test("an event leads to its phases and its raw line, which is explained", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  await workbench.events.getByRole("button", { name: "Full", exact: true }).click();
  await expect(workbench.rows).toHaveCount(2);
  await workbench.rows.last().click();

  await expect(workbench.drawer.getByRole("heading", { level: 2 })).toHaveText("Full GC(6): G1 Compaction Pause");
  await expect(workbench.drawer).toContainText("26 MiB → 26 MiB of 32 MiB");
  await expect(workbench.drawer.getByRole("table", { name: "Phases" })).toContainText("Mark live objects");
  await expect(workbench.chosenLine).toContainText("GC(6) Pause Full (G1 Compaction Pause) 26M->26M(32M) 2.041ms");
  await expect(workbench.drawer.getByRole("group", { name: "Explanation" })).toContainText("26M->26M(32M)");

  await workbench.drawer.getByRole("listbox").press("ArrowDown");
  await expect(workbench.chosenLine).toContainText("User=");
  await page.keyboard.press(",");
  await expect(workbench.chosenLine).toContainText("GC(5) Pause Full");
  await page.keyboard.press("Escape");
  await expect(workbench.drawer).toBeHidden();
});

test("a finding leads to the line that shows it", async ({ app }) => {
  const workbench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  const cited = app.verdict.getByRole("button", { name: /^gc\.log:\d+$/ }).first();
  const line = (await cited.innerText()).split(":")[1];
  await cited.click();
  await expect(workbench.chosenLine).toHaveAttribute("data-line", line);
  await expect(workbench.chosenLine).toContainText("Pause");
});

test("a bar of either histogram leads to its events", async ({ app }) => {
  const workbench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  const byCount = app.region("Causes").getByRole("img", { name: /commonest/ });
  const [, cause, count] = /“(.+)”, with (\d+) of/.exec((await byCount.getAttribute("aria-label")) ?? "") ?? [];
  await byCount.click({ position: { x: 20, y: 20 } });
  await expect(workbench.events.locator(".chip")).toContainText(cause);
  await expect(workbench.rows).toHaveCount(Number(count));

  await workbench.timeline.getByRole("img", { name: /took/ }).click({ position: { x: 40, y: 100 } });
  await expect(workbench.events).toContainText("Shorter than");
  await expect(workbench.rows.first()).toContainText(/0\.\d+ ms/);
});

test("the table sorts, filters and reaches both ends of a list too long to scroll pixel for pixel", async ({ app }) => {
  test.slow();
  const workbench = new Workbench(app);
  await workbench.openText(steadyLog(150_000, { 123_456: 400, 7: 300 }));
  const table = workbench.events.getByRole("group", { name: "Event table" });
  await table.evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
  await expect(workbench.events).toContainText("149,989 to 150,000 of 150,000 events");
  await table.press("ArrowUp");
  await expect(workbench.rows.last().locator("td").last()).toHaveText("149998");
  await expect(workbench.rows).toHaveCount(12);

  await workbench.events.getByRole("button", { name: "Duration" }).click();
  await expect(workbench.rows.first()).toContainText("400 ms");
  const atLeast = workbench.events.getByRole("textbox", { name: "Lasting at least" });
  await atLeast.fill("0.1s");
  await atLeast.press("Enter");
  await expect(workbench.rows.locator("td:last-child")).toHaveText(["123455", "6"]);
});

test("a link draws the timeline, and says that it has no events behind it", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(steadyLog(100, { 70: 900 }));
  await workbench.goTo("60.5 to 80.5");
  await expect(workbench.events).toContainText("of 20 events");
  await app.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto("about:blank");
  await page.goto(link);

  await expect(workbench.range).toHaveText("60.500 s to 80.500 s");
  await expect(workbench.pauses).toHaveAccessibleName(/20 pauses.*longest of 900 ms/);
  await expect(workbench.events).toContainText("Open the log itself");
  await expect(app.button("Zoom in")).toBeHidden();
});
