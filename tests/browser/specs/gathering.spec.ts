// Evidence arrives piece by piece. None of it may be lost, ignored or in force out of sight.

import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

import { example, expect, test, textOf } from "../support/fixtures.ts";
import { cellsOf, steadyLog, Workbench } from "../support/workbench.ts";

const HEALTHY = example("healthy/gc.log");
const LEAK = example("leak/gc.log");
const HUMONGOUS = example("humongous-oom/gc.log");
const STACK_TRACE = example("humongous-oom/stdout.txt");
const PADDING = `INFO request served ${".".repeat(200)}\n`.repeat(1_200);

function written(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

test("a stack trace pasted after a log with no final newline is read", async ({ app }) => {
  await app.paste(textOf(HUMONGOUS).trimEnd());
  await app.pasteHere(textOf(STACK_TRACE));
  await expect(app.region("OOM triage")).toContainText("Java heap space");
});

test("a paste after a click in the shrunken box goes on the end", async ({ app }) => {
  await app.paste(textOf(HUMONGOUS));
  await app.settled();
  await app.pasteBox.evaluate((box) => box.scrollTo(0, 200));
  await app.pasteBox.dblclick();
  await app.pasteHere(textOf(STACK_TRACE));
  await expect(app.pasteBox).toHaveValue(textOf(HUMONGOUS) + textOf(STACK_TRACE));
  await expect(app.region("OOM triage")).toContainText("Java heap space");
});

test("selecting all and pasting replaces, whichever text is huge", async ({ app }) => {
  for (const [text, says] of [
    [textOf(HUMONGOUS), "humongous-pressure"],
    [textOf(LEAK) + PADDING, "live-set-growth"],
    [textOf(HEALTHY) + PADDING, "healthy"],
    [textOf(HUMONGOUS), "humongous-pressure"],
  ]) {
    await app.paste(text);
    await expect(app.verdict).toContainText(says);
    await expect(app.region("JVMs")).toBeHidden();
    await expect(app.button(/^Remove/)).toHaveCount(text.endsWith(PADDING) ? 1 : 0);
  }
});

test("a huge paste with nothing selected is added", async ({ app }) => {
  await app.paste(textOf(STACK_TRACE));
  await app.pasteHere(textOf(HUMONGOUS) + PADDING);
  await expect(app.region("Escalation chains")).toContainText("OOM seen");
});

test("a log pasted after a link, whole or cut, gives the log's report", async ({ app, page }) => {
  await app.paste(textOf(HUMONGOUS));
  const link = await app.link();
  for (const [pasted, says] of [
    [link, "Opened from a link"],
    [link.slice(0, -40), "cut short"],
    [link.split("#")[0], "the part after #"],
  ]) {
    await app.reload();
    await app.paste(pasted);
    await expect(page.getByRole("main")).toContainText(says);
    await app.pasteHere(textOf(LEAK));
    await expect(app.verdict).toContainText("live-set-growth");
    await expect(app.alert).toBeEmpty();
    await expect(page.getByRole("main")).toContainText("so it is set aside");
  }
});

test("a saved report beside a log is set aside, and can be shown", async ({ app, page }, info) => {
  await app.paste(textOf(HUMONGOUS));
  await app.link();
  const saved = written(info.outputPath("report.json"), await app.saved(app.button("JSON")));
  await app.reload();
  await app.open(saved, LEAK);
  await expect(app.verdict).toContainText("live-set-growth");
  await expect(app.whatWasRead).not.toContainText("No JVM output");
  await page.getByRole("button", { name: "show", exact: true }).click();
  await expect(app.verdict).toContainText("humongous-pressure");
  await app.button("Go back to it").click();
  await expect(app.verdict).toContainText("live-set-growth");
});

test("a log that is still being written stays in the report, and opens again in its own place", async ({ app }, info) => {
  const workbench = new Workbench(app);
  const path = written(info.outputPath("gc.log"), steadyLog(50));
  await app.open(path);
  await expect(workbench.events).toContainText("of 50 events");
  appendFileSync(path, steadyLog(80).slice(steadyLog(50).length));
  await app.open(STACK_TRACE);
  await expect(app.region("OOM triage")).toContainText("Java heap space");
  await expect(workbench.events).toContainText("of 50 events");
  await workbench.rows.first().click();
  await expect(workbench.chosenLine).toContainText("GC(0) Pause Young");

  await app.open(path);
  await expect(workbench.events).toContainText("of 80 events");
  await expect(app.button(/^Remove gc\.log/)).toHaveCount(1);
});

test("two files of one name, size and date are both listed", async ({ app }, info) => {
  for (const [pod, spike] of [3, 4].entries()) {
    const path = written(info.outputPath(`pod-${pod}/gc.log`), steadyLog(50, { 25: spike }));
    utimesSync(path, 1e9, 1e9);
    await app.open(path);
    await expect(app.button(/^Remove gc\.log/)).toHaveCount(pod + 1);
  }
});

test("each of 30 files can be removed, and their link counts them all", async ({ app, page }, info) => {
  const pods = Array.from({ length: 30 }, (_, pod) => written(info.outputPath(`pod-${pod}.log`), steadyLog(20, { 1: 3 + pod })));
  await app.open(...pods);
  await expect(app.whatWasRead).toContainText("30 sources");
  const link = await app.link();
  await page.keyboard.press("Escape");
  await app.button("All 30").click();
  await app.button("Remove pod-0.log").click();
  await expect(app.whatWasRead).toContainText("29 sources");
  await page.goto(link);
  await expect(app.whatWasRead).toContainText(/30 sources.*Opened from a link/);
});

test("an example is set aside for the user's own input, and the page asks", async ({ app }) => {
  await app.button("Large arrays fill the heap").click();
  await expect(app.verdict).toContainText("critical");
  await app.open(HEALTHY);
  await expect(app.verdict).toContainText("healthy");
  await app.button("Read them together").click();
  await expect(app.whatWasRead).toContainText("one of 2");
  await app.button(/^Undo$/).click();
  await app.button("Drop the example").click();
  await expect(app.button(/^Remove/)).toHaveCount(1);
});

test("a file dropped on After is compared, and the comparison and zoom outlast a new source", async ({ app }) => {
  const workbench = new Workbench(app);
  await workbench.openText(steadyLog(100, { 70: 900 }));
  await workbench.goTo("60.5 to 80.5");
  const compare = app.region("Compare");
  await app.drop(compare.getByRole("group", { name: "After" }), "fixed.log", steadyLog(100));
  const longest = cellsOf(compare.getByRole("table", { name: "Measures" }), "Longest pause");
  await expect(longest).toHaveText(["Longest pause", "900 ms", "2 ms", "better"]);
  await expect(app.region("JVMs")).toBeHidden();

  await app.open(STACK_TRACE);
  await expect(app.whatWasRead).toContainText("2 sources");
  await expect(longest).toHaveText(["Longest pause", "900 ms", "2 ms", "better"]);
  await expect(workbench.events).toContainText("of 20 events");
  await app.button("Remove the zoom").click();
  await expect(workbench.events).toContainText("of 100 events");
});

test("a typed request stays in its fields, can be removed, and passes to no other log", async ({ app }) => {
  await app.paste(textOf(HUMONGOUS));
  const requests = app.region("Slow requests");
  const [time, length] = [requests.getByLabel("Time of a slow request"), requests.getByLabel("How long it took")];
  await time.fill("2026-12-25T17:52:56.368Z");
  await length.fill("6ms");
  await length.press("Enter");
  await expect(requests.getByRole("table")).toContainText("6 ms");
  await app.open(STACK_TRACE);
  await expect(app.region("OOM triage")).toContainText("Java heap space");
  await expect(length).toHaveValue("6ms");
  await expect(requests.getByRole("table")).toContainText("6 ms");

  await app.openBytes("requests.csv", Buffer.from("time,duration_ms\n2026-12-25T17:52:56.370Z,4321\n"));
  await expect(requests).toContainText("request log is not used");
  await app.button("Remove the assumption “6ms”").click();
  await expect(requests.getByLabel("Unit of durations")).toBeVisible();
  await expect(requests).not.toContainText("request log is not used");

  await app.button("Remove requests.csv").click();
  await app.button("Remove stdout.txt").click();
  await app.paste(textOf(HEALTHY));
  await expect(app.verdict).toContainText("healthy");
  await expect(time).toHaveValue("");
});

test("what adds nothing gets a message in view", async ({ app, page }) => {
  await app.paste(textOf(HUMONGOUS));
  await app.settled();
  await page.getByRole("link", { name: "Events" }).click();
  await app.pasteHere("Is anyone looking at this?\n");
  await expect(app.alert).toContainText("The last paste holds no JVM output");
  await expect(app.alert).toBeInViewport();

  await app.openBytes("empty.zip", Buffer.from(`PK\x05\x06${"\0".repeat(18)}`, "latin1"));
  await expect(app.alert).toContainText("No JVM output was read from empty.zip");
  await expect(app.alert).toBeInViewport();

  await page.getByLabel("Open a folder").dispatchEvent("change");
  await expect(app.alert).toContainText("no files");
  await app.button("Dismiss").click();
  await expect(app.alert).toBeEmpty();
});

test("a removed file's report goes, even if what is left has none, and Undo brings it back", async ({ app, page }) => {
  await app.open(HUMONGOUS);
  await app.settled();
  await app.paste("Is anyone looking at this?");
  await expect(app.alert).toContainText("no JVM output");
  await app.button("Remove gc.log").click();
  await expect(app.verdict).toBeHidden();
  await app.button(/^Undo$/).click();
  await expect(app.verdict).toContainText("humongous-pressure");
  await app.button("Start again").click();
  await expect(app.verdict).toBeHidden();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.verdict).toContainText("humongous-pressure");
  await expect(app.pasteBox).toHaveValue("Is anyone looking at this?");
});

test("beside a report the input is one strip, which still has the paste box", async ({ app, page }) => {
  await page.setViewportSize({ width: 1440, height: 900 });
  await app.open(...["gc.log", "safepoint.log", "stdout.txt", "recording.jfr"].map((it) => example(`slow-safepoint/${it}`)));
  await app.settled();
  await expect(app.pasteBox).toBeInViewport({ ratio: 1 });
  const [bar, read] = [await page.getByRole("banner").boundingBox(), await app.whatWasRead.boundingBox()];
  expect(Number(read?.y) - Number(bar?.height)).toBeLessThanOrEqual(60);
});
