// Makes the pictures in docs/images from the logs of the lab. docs/guide.md gives the commands.

import { join, resolve } from "node:path";

import type { Locator } from "@playwright/test";

import { type App, DIST, example, expect, test } from "./support/fixtures.ts";
import { Workbench } from "./support/workbench.ts";

const ROOT = join(DIST, "..");
const LOGS = resolve(ROOT, process.env.LAB_LOGS ?? "target/practice");

const logs = (run: string, ...files: string[]): string[] => files.map((file) => join(LOGS, run, file));

/** Saves the strip of the page from the top of `first` to the bottom of `last`. */
async function save(app: App, name: string, first: Locator, last: Locator = first): Promise<void> {
  await last.waitFor();
  await app.settled();
  await app.page.mouse.move(0, 0);
  await app.page.evaluate(() => scrollTo(0, 0));
  const [top, bottom] = [await first.boundingBox(), await last.boundingBox()];
  if (!top || !bottom) throw new Error(`Part of ${name} is not on show.`);
  const clip = { ...top, height: bottom.y + bottom.height - top.y };
  await app.page.screenshot({ path: join(ROOT, "docs/images", `${name}.png`), clip, fullPage: true });
}

test("the README's report", async ({ app }) => {
  await app.open(example("leak/gc.log"));
  await save(app, "report", app.page.getByRole("banner"), new Workbench(app).pauses);
});

test("humongous arrays", async ({ app }) => {
  const workbench = new Workbench(app);
  await app.open(...logs("humongous", "gc.log", "stdout.txt"));
  await save(app, "humongous-chain", app.region("Escalation chains"));
  await workbench.events.getByRole("button", { name: "Full", exact: true }).click();
  await expect(workbench.rows.first()).toContainText("Full");
  await workbench.rows.nth(1).click();
  await expect(workbench.chosenLine).toBeInViewport();
  await save(app, "humongous-line", workbench.drawer);
});

test("a counted loop", async ({ app }) => {
  const compare = app.region("Compare");
  await app.open(...logs("counted-loop", "gc.log"));
  await save(app, "loop-safepoints", app.region("Safepoints"));
  const after = compare.getByRole("group", { name: "After" });
  await after.getByLabel("Choose a log").setInputFiles(logs("counted-loop-with-polls", "gc.log"));
  await expect(compare).toContainText("Longest time to safepoint");
  await save(app, "loop-compare", compare);
});

test("a class histogram", async ({ app }) => {
  await app.open(...logs("observe", "gc.log", "jstat-1.txt", "jstat-2.txt"));
  await save(app, "observer-causes", app.region("Causes"));
});
