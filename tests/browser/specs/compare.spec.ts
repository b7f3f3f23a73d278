import { type App, example, expect, sample, test } from "../support/fixtures.ts";
import { cellsOf, steadyLog, Workbench } from "../support/workbench.ts";

const side = (app: App, name: string) => app.region("Compare").getByRole("group", { name });
const measure = (app: App, name: string) =>
  cellsOf(app.region("Compare").getByRole("table", { name: "Measures" }), name);

test("the fix of a counted loop shows in a comparison, and in its link", async ({ app, page }) => {
  await app.open(example("slow-safepoint/gc.log"), example("slow-safepoint/safepoint.log"));
  const fixed = ["17-parallel-counted-loop-fixed.log", "17-parallel-counted-loop-fixed-safepoint.log"];
  await side(app, "After").getByLabel("Choose a log").setInputFiles(fixed.map(sample));

  const longest = ["Longest time to safepoint", "596 ms", "0.099 ms", "better"];
  await expect(measure(app, longest[0])).toHaveText(longest);
  const findings = app.region("Compare").getByRole("table", { name: "Findings" });
  await expect(cellsOf(findings, "slow-safepoint").last()).toHaveText("gone");
  await expect(app.region("Compare")).toContainText("Gone: slow-safepoint");

  await app.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(measure(app, longest[0])).toHaveText(longest);
});

test("a leak that only has a larger heap is not gone, in the page or in its link", async ({ app, page }) => {
  const rising = (kind: string, heap: number) =>
    Array.from({ length: 40 }, (_, id) => {
      const sizes = `${200 + id * 10}M->${100 + id * 10}M(${heap}M)`;
      return `[${3600 + id * 60}.000s][info][gc] GC(${id}) Pause ${kind} (Allocation Failure) ${sizes} 9.000ms\n`;
    }).join("");
  await app.paste(rising("Young", 16_384));
  await app.drop(side(app, "Before"), "before.log", rising("Full", 1024));

  const findings = app.region("Compare").getByRole("table", { name: "Findings" });
  await expect(cellsOf(findings, "live-set-growth").last()).toHaveText("not ruled out");
  await expect(cellsOf(findings, "leak-not-gone").last()).toHaveText("new");
  await expect(app.region("Compare")).toContainText("much as before the change");

  const link = await app.link();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(app.verdict).toContainText("The leak is likely still there");
});

test("two ranges of one log are compared by rate, whatever their lengths", async ({ app }) => {
  const workbench = new Workbench(app);
  await workbench.openText(steadyLog(100, { 70: 900 }));
  await workbench.goTo("1.5 to 61.5");
  await expect(workbench.events).toContainText("of 60 events");
  await app.settled();
  await side(app, "Before").getByRole("button", { name: "Pin this range" }).click();
  await workbench.goTo("61.5 to 81.5");

  await expect(measure(app, "Longest pause")).toHaveText(["Longest pause", "2 ms", "900 ms", "worse"]);
  await expect(measure(app, "Pauses an hour")).toHaveText(["Pauses an hour", "3,600", "3,600", "similar"]);
});

test("a side that cannot be read says why, and the report stays", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(steadyLog(100));
  await page.evaluate(() => navigator.clipboard.writeText("Dear diary"));
  await side(app, "After").getByRole("textbox").press("ControlOrMeta+v");
  await expect(side(app, "After").getByRole("alert")).toBeVisible();
  await expect(workbench.events).toContainText("of 100 events");
});

test("among 200 pods the odd one comes first, and any other can be found and shown", async ({ app, page }) => {
  const workbench = new Workbench(app);
  const pods = Array.from({ length: 200 }, (_, pod) => {
    const log = steadyLog(20 + pod, pod === 137 ? { 10: 900, 12: 950, 14: 990 } : {});
    return log.replaceAll(/^(?=.)/gm, `[pod/shop-${pod}/app] `);
  });
  await workbench.openText(pods.join(""));
  const jvms = app.region("JVMs");
  await expect(jvms.locator("tbody tr").first()).toContainText(/shop-137.*157.*990 ms/);
  await expect(workbench.events).toContainText("of 157 events");

  await jvms.getByRole("button", { name: "Show all" }).click();
  await expect(jvms.locator("tbody tr")).toHaveCount(200);
  await jvms.getByRole("searchbox").fill("shop-42");
  await jvms.getByRole("button", { name: "shop-42" }).click();
  await expect(workbench.pauses).toHaveAccessibleName(/62 pauses.*longest of 2 ms/);
  await page.goBack();
  await expect(workbench.pauses).toHaveAccessibleName(/157 pauses/);
});

test("a comparison's export never calls the Before report the one after the change", async ({ app }) => {
  await app.paste(steadyLog(100, { 50: 4000, 70: 4000 }));
  await app.drop(side(app, "After"), "fixed.log", steadyLog(100));
  await expect(measure(app, "Longest pause").last()).toHaveText("better");
  await app.link();
  for (const format of ["Markdown", "HTML"]) {
    const text = await app.saved(app.button(format));
    expect(text).toContain("to healthy");
    expect(text.split("after the change").slice(1).join()).not.toContain("long-pauses");
  }
});
