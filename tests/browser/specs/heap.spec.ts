import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";

import { App, DIST, example, expect, sample, test } from "../support/fixtures.ts";

const DUMP = sample("21-holders.hprof.gz");
const MODULE = "**/*heap*.wasm";

test("a heap dump names its holder, and the keyboard opens the tree down to a path", async ({ app, page }) => {
  await app.open(DUMP);
  await expect(app.verdict).toContainText(/Holders\.sessions holds .* in 2,000 Session objects/);
  const heap = app.region("Heap");
  await expect(heap.getByRole("img", { name: "What holds the heap" })).toContainText("2,000 Session");
  const [tree, path] = [heap.getByRole("tree"), heap.getByRole("list", { name: "Path from a GC root" })];
  for (const row of ["ConcurrentHashMap", "Session", "byte[] state"]) {
    await tree.press("ArrowRight");
    await expect(tree.getByRole("treeitem").filter({ hasText: row }).first()).toBeVisible();
    await tree.press("ArrowRight");
    await expect(tree.getByRole("treeitem", { selected: true })).toContainText(row);
  }
  await expect(path).toContainText(/static Holders\.sessions.*Session\.state/);

  await heap.getByRole("searchbox", { name: "Find a class" }).fill("deliv");
  await tree.getByRole("treeitem", { name: /^Delivery 600/ }).click();
  await expect(path).toContainText("ThreadPoolExecutor.workQueue");
  await expect(page.locator("body")).not.toContainText("SECRET");
  expect(await app.seriousViolations()).toEqual([]);
});

test("an unpacked dump has the names of its threads, and one that is cut off says so", async ({ app }) => {
  const bytes = gunzipSync(readFileSync(DUMP));
  await app.openBytes("heap.hprof", bytes);
  await expect(app.region("Heap")).toContainText("on thread export-日本");
  await app.page.reload();
  await app.openBytes("cut.hprof", bytes.subarray(0, bytes.length - 2_000_000));
  await expect(app.region("Heap")).toContainText("This dump is incomplete");
});

test("a log does not wait for the heap module, and a dump fetches it again", async ({ app, page }) => {
  await page.route(MODULE, (route) => route.abort());
  const asked = page.waitForEvent("requestfailed");
  await page.reload();
  await asked;
  await app.open(example("leak/gc.log"));
  await expect(app.verdict).toContainText("leak");
  await page.unroute(MODULE);
  await app.open(DUMP);
  await expect(page.locator("main")).toContainText("21-holders.hprof.gz");
  await expect(app.alert.filter({ hasText: "could not be fetched" })).toBeHidden();
  await expect(page.locator("main")).toContainText("Holders.sessions");
});

test("the single file opens a heap dump from disk", async ({ page }) => {
  await page.goto(pathToFileURL(join(DIST, "pausetrail.html")).href);
  const app = new App(page);
  await app.open(DUMP);
  await expect(app.verdict).toContainText("Holders.sessions");
});
