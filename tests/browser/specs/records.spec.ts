// What is written in a decision record stays with its JVM.

import { join } from "node:path";

import type { Locator } from "@playwright/test";

import { App, example, expect, frozen, test, textOf } from "../support/fixtures.ts";
import { steadyLog } from "../support/workbench.ts";

const LOG = example("humongous-oom/gc.log");
const STACK_TRACE = example("humongous-oom/stdout.txt");

/** A field of the record, which is unfolded if need be. */
async function field(app: App, name: string): Promise<Locator> {
  await app.settled();
  const record = app.region("Decision record");
  if (!(await record.getByRole("checkbox").first().isVisible())) await record.getByText("Evidence, hypothesis").click();
  return record.getByRole("textbox", { name }).first();
}

const savedRecords = (app: App): Locator => app.page.getByRole("list", { name: "Saved decision records" }).getByRole("listitem");

test("notes stay as sources come and go, through Back, and when the files come in another order", async ({ app, page }) => {
  await app.paste(textOf(STACK_TRACE));
  await (await field(app, "Owners")).fill("The billing team");
  const stays = async () => expect(await field(app, "Owners")).toHaveValue("The billing team");

  await app.open(LOG);
  await expect(app.verdict).toContainText("humongous-pressure");
  await stays();
  await app.pasteBox.press("Enter");
  await app.pasteBox.fill("");
  await expect(app.verdict).not.toContainText("oom-heap");
  await stays();
  await page.goBack();
  await expect(app.verdict).toContainText("oom-heap");
  await stays();

  await app.reload();
  await app.open(LOG, STACK_TRACE);
  await stays();
  await expect(savedRecords(app)).toHaveCount(1);
});

test("notes come back for a log that has grown, and not for another of the same size", async ({ app }) => {
  await app.paste(steadyLog(50, { 1: 3 }));
  await (await field(app, "Owners")).fill("The billing team");
  await app.paste(steadyLog(50, { 1: 4 }));
  await expect(await field(app, "Owners")).toHaveValue(/^Operations:/);
  await app.paste(steadyLog(90, { 1: 3 }));
  await expect(await field(app, "Owners")).toHaveValue("The billing team");
});

test("each JVM has notes of its own", async ({ app }) => {
  await app.open(LOG);
  await (await field(app, "Owners")).fill("The billing team");
  await app.openBytes("other.log", Buffer.from(steadyLog(50)));
  await app.region("JVMs").getByRole("button", { name: "other.log" }).click();
  await expect(await field(app, "Owners")).toHaveValue(/^Operations:/);
  await app.region("JVMs").getByRole("button", { name: "gc.log" }).click();
  await expect(await field(app, "Owners")).toHaveValue("The billing team");
});

test("two tabs write one record, and neither undoes the other", async ({ app, context, site }) => {
  const other = await App.load(await context.newPage(), site.url);
  await Promise.all([app.open(LOG), other.open(LOG)]);
  const [owners, acceptance] = [await field(app, "Owners"), await field(other, "Acceptance")];
  await owners.fill("The billing team");
  await expect(await field(other, "Owners")).toHaveValue("The billing team");
  await acceptance.fill("No Full GC for a day");
  await expect(await field(app, "Acceptance")).toHaveValue("No Full GC for a day");
  await expect(owners).toHaveValue("The billing team");
});

test("notes come back with the report's link", async ({ app, page }) => {
  await app.open(LOG);
  await (await field(app, "Owners")).fill("The billing team");
  const link = await app.link();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(await field(app, "Owners")).toHaveValue("The billing team");
});

test("a record of the last release is listed, reopened, found by its link and deleted", async ({ app, page, site }) => {
  const stored = JSON.parse(textOf(join(import.meta.dirname, "../support/first-release-storage.json"))) as Record<string, string>;
  await page.evaluate((stored) => Object.entries(stored).forEach((entry) => localStorage.setItem(...entry)), stored);
  await app.reload();
  await savedRecords(app).getByRole("button", { name: "Open" }).click();
  await expect(savedRecords(app).getByRole("textbox", { name: "Evidence" })).toHaveValue("Rolled back at 03:20.");
  expect(await app.saved(app.button("Save as Markdown"))).toContain("## Evidence\n\nRolled back at 03:20.");

  await page.goto(`${site.url}#${textOf(frozen("17-g1-leak-oom.link.txt")).trim().split("#")[1]}`);
  await expect(await field(app, "Evidence")).toHaveValue("Rolled back at 03:20.");

  page.once("dialog", (dialog) => void dialog.accept());
  await app.button("Delete").click();
  await expect(savedRecords(app)).toHaveCount(0);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("the export keeps typed links, lists and code", async ({ app }) => {
  const typed = "See https://wiki.example/gc_notes?a=1&b=2#fix\n\n1. Run `jcmd <pid> GC.heap_info`\n2. Wait\n\n```\n-Xlog:gc*\n```";
  await app.open(LOG);
  await (await field(app, "Decision")).fill(typed);
  expect(await app.saved(app.button("Save the record"))).toContain(typed);
});
