import { gzipSync } from "node:zlib";

import type { Page, Worker } from "@playwright/test";

import { App, example, expect, test, textOf } from "../support/fixtures.ts";

const HEALTHY = example("healthy/gc.log");
const LEAK = example("leak/gc.log");
const HUMONGOUS = example("humongous-oom/gc.log");
const STACK_TRACE = example("humongous-oom/stdout.txt");

/** The worker that waits for the first input. */
async function spareWorker(page: Page): Promise<Worker> {
  await expect.poll(() => page.workers().length).toBe(1);
  return page.workers()[0];
}

test("typing is analysed too", async ({ app }) => {
  await app.pasteBox.pressSequentially("java.lang.OutOfMemoryError: Metaspace");
  await expect(app.verdict).toContainText("oom-metaspace");
  await expect(app.pasteBox).toBeFocused();
});

test("a paste joins the text that it does not replace", async ({ app, page }) => {
  await app.paste(textOf(HUMONGOUS).replaceAll("\n", "\r\n"));
  await expect(app.verdict).toContainText("humongous-pressure");
  await page.evaluate((text) => navigator.clipboard.writeText(text), textOf(STACK_TRACE));
  await app.pasteBox.press("ControlOrMeta+v");
  await expect(app.verdict).toContainText(/humongous-pressure.*oom-heap/);
  await expect(app.pasteBox).toHaveValue(textOf(HUMONGOUS) + textOf(STACK_TRACE));
});

test("a long file is read in a browser whose streams cannot fill a buffer", async ({ app, page }) => {
  const worker = await spareWorker(page);
  await worker.evaluate(() => void (Blob.prototype.stream = () => new ReadableStream()));
  await app.open(LEAK);
  await expect(app.verdict).toContainText("live-set-growth");
});

test("a refusal loses neither the text nor the last report", async ({ app }) => {
  await app.paste(textOf(HUMONGOUS));
  await expect(app.verdict).toContainText("humongous-pressure");
  await app.paste("Is anyone looking at this?");
  await expect(app.alert).toContainText("-Xlog:gc");
  await expect(app.pasteBox).toHaveValue("Is anyone looking at this?");
  await expect(app.verdict).toContainText("humongous-pressure");
});

test("input can be added to and taken from what is open", async ({ app }) => {
  await app.open(HUMONGOUS);
  await expect(app.verdict).toContainText("humongous-pressure");
  await app.open(STACK_TRACE);
  await expect(app.region("Escalation chains")).toContainText("OOM seen");
  await app.button("Remove stdout.txt").click();
  await expect(app.verdict).not.toContainText("oom-heap");
  await app.button("Start again").click();
  await expect(app.verdict).toBeHidden();
});

test("files of one name from two folders are both read", async ({ app }) => {
  await app.open(HEALTHY, LEAK);
  await expect(app.button("Remove gc.log (2)")).toBeVisible();
  await expect(app.verdict).toContainText("1 of 2 JVMs is in trouble");
});

test("a folder is read whole", async ({ app, page }) => {
  await page.getByLabel("Open a folder").setInputFiles(example("humongous-oom"));
  await expect(app.button("Remove humongous-oom/gc.log")).toBeVisible();
  await expect(app.region("Escalation chains")).toContainText("OOM seen");
});

test("a file can be dropped anywhere", async ({ app, page }) => {
  await app.drop(page.getByRole("banner"), "dropped.log", textOf(HUMONGOUS));
  await expect(app.verdict).toContainText("dropped.log:");
});

test("an archive is unpacked, and a bad file beside it is named", async ({ app }) => {
  await app.openBytes("gc.log.gz", gzipSync(textOf(LEAK)));
  await expect(app.verdict).toContainText("live-set-growth");
  await app.openBytes("shopping.txt", Buffer.from("Milk\nEggs\n"));
  await expect(app.whatWasRead).toContainText("shopping.txt");
  await expect(app.verdict).toContainText("live-set-growth");
});

test("Cancel ends a reading, and the page works on with the server gone", async ({
  app,
  page,
  site,
}) => {
  const worker = await spareWorker(page);
  await worker.evaluate(() => void (Blob.prototype.stream = () => new ReadableStream({ type: "bytes" })));
  await site.close();
  await app.open(LEAK);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await Promise.all([worker.waitForEvent("close"), app.button("Cancel").click()]);
  await expect(app.alert).toContainText("cancelled");
  await app.button("Read again").click();
  await expect(app.verdict).toContainText("live-set-growth");
});

test("when the worker dies the page says so, and works for the next file", async ({
  page,
  site,
}) => {
  const app = await App.load(page, site.url);
  const worker = await spareWorker(page);
  await worker.evaluate(() => {
    Blob.prototype.stream = () => {
      throw new RangeError("Out of memory");
    };
  });
  await app.open(LEAK);
  await expect(app.alert).toContainText(/stopped.*Out of memory/);
  await expect(app.button("Remove gc.log")).toBeVisible();
  await app.open(STACK_TRACE);
  await expect(app.verdict).toContainText("oom-heap");
  await expect(app.alert).toBeEmpty();
});

test("a slow reading that a newer input overtakes is never shown", async ({ app, page }) => {
  const worker = await spareWorker(page);
  await worker.evaluate(() => void (Blob.prototype.stream = () => new ReadableStream({ type: "bytes" })));
  await app.paste(textOf(LEAK));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await Promise.all([worker.waitForEvent("close"), app.paste(textOf(HEALTHY))]);
  await expect(app.verdict).toContainText("healthy");
  await expect(app.alert).toBeEmpty();
});

test("a source that fits two JVMs is given to the one that the user chooses", async ({ app }) => {
  const pod = (name: string, path: string) =>
    textOf(path).replace(/^(?=.)/gm, `[pod/${name}/app] `);
  await app.paste(pod("orders-1", HEALTHY) + pod("orders-2", example("tlab/gc.log")));
  await app.open(STACK_TRACE);
  const header = app.region("What was read");
  await expect(header).toContainText("stdout.txt names no JVM");
  await header.getByRole("button", { name: /orders-2/ }).click();
  await expect(header).toContainText(/orders-2.*one of 2/);
  await expect(app.region("OOM triage")).toContainText("Java heap space");
  await app.button("Remove the choice of a JVM").click();
  await expect(header).toContainText("stdout.txt names no JVM");
});
