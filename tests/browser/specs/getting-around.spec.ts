// Back, the keyboard's focus, filters, and what is in sight on a small screen.

import type { Locator } from "@playwright/test";

import { example, expect, test } from "../support/fixtures.ts";
import { steadyLog, Workbench } from "../support/workbench.ts";

const PHONE = { width: 390, height: 780 };
const LOG = steadyLog(300, { 70: 900, 250: 400 });

const top = async (it: Locator): Promise<number> => Math.round(Number((await it.boundingBox())?.y));
const bottom = (it: Locator): Promise<number> => it.evaluate((it) => it.getBoundingClientRect().bottom);

test("Back after a zoom returns to the same place in the page and in the table", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await app.settled();
  await workbench.events.getByRole("group", { name: "Event table" }).evaluate((frame) => frame.scrollTo(0, 150 * 28));
  await expect(workbench.events).toContainText("151 to 162 of 300");
  await workbench.rows.nth(2).click();
  await expect(workbench.chosenLine).toBeVisible();
  const before = await top(workbench.events);

  await app.button("Zoom to the event").click();
  await expect(workbench.events).not.toContainText("of 300");
  await app.settled();
  await page.goBack();
  await expect(workbench.events).toContainText("151 to 162 of 300");
  await app.settled();
  await expect.poll(() => top(workbench.events)).toBe(before);
  await expect(workbench.rows.nth(2)).toHaveAttribute("aria-current", "true");
});

test("Back from an example returns to the empty page, and Forward to the example", async ({ app, page, site }) => {
  await app.button("Nothing wrong").click();
  await expect(app.verdict).toContainText("healthy");
  await page.goBack();
  await expect(app.button("Nothing wrong")).toBeVisible();
  await expect(page).toHaveURL(site.url);
  await page.goForward();
  await expect(app.verdict).toContainText("healthy");
});

test("the keyboard goes with a jump, and comes back from a panel", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await app.open(example("humongous-oom/gc.log"));
  await app.settled();
  await app.region("Causes").getByRole("button", { name: "G1 Humongous Allocation" }).press("Enter");
  await expect(workbench.events).toBeFocused();
  await app.settled();

  await workbench.rows.first().getByRole("button").press("Enter");
  await expect(workbench.drawer).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(workbench.rows.first().getByRole("button")).toBeFocused();

  await app.link();
  await page.getByRole("button", { name: "Close", exact: true }).press("Enter");
  await expect(app.button("Share")).toBeFocused();
});

for (const size of [{ width: 1280, height: 800 }, PHONE]) {
  test(`at ${size.width} pixels the drawer leaves the zoomed pause in sight`, async ({ app, page }) => {
    const workbench = new Workbench(app);
    await page.setViewportSize(size);
    await app.open(example("leak/gc.log"));
    await workbench.events.getByRole("button", { name: "All pauses" }).click();
    await app.settled();
    await workbench.rows.nth(5).getByRole("button").click();
    await app.button("Zoom to the event").click();
    await app.settled();
    await expect.poll(async () => (await top(workbench.drawer)) - (await bottom(workbench.pauses))).toBeGreaterThanOrEqual(0);
    expect(await top(workbench.pauses)).toBeGreaterThan(await bottom(page.getByRole("banner")));
  });
}

test("the table follows Next", async ({ app }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await workbench.rows.last().click();
  await app.button("Next event").click();
  await expect(workbench.events).toContainText("2 to 13 of 300");
  await expect(workbench.rows.last()).toHaveAttribute("aria-current", "true");
});

test("one filter means all pauses, so that the longest sorts first", async ({ app }) => {
  const workbench = new Workbench(app);
  await app.open(example("leak/gc.log"));
  await workbench.events.getByRole("button", { name: "Duration" }).click();
  await workbench.events.getByRole("button", { name: "All pauses" }).click();
  const longest = /longest of ([\d.]+ m?s)/.exec((await workbench.pauses.getAttribute("aria-label")) ?? "")?.[1];
  await expect(workbench.rows.first().locator("td").nth(2)).toHaveText(String(longest));
  await expect(workbench.rows.filter({ hasText: "Concurrent cycle" })).toHaveCount(0);
});

test("zooming out faster than the answers come ends at the whole run", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await workbench.goTo("100 to 110");
  await app.settled();
  const ranges = await page.evaluate(async () => {
    const seen: string[] = [];
    for (let press = 0; press < 10; press++) {
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "s", bubbles: true }));
      for (let turn = 0; turn < 20; turn++) await Promise.resolve();
      seen.push(document.querySelector("output")?.textContent ?? "");
    }
    return seen;
  });
  expect(new Set(ranges.slice(5)).size).toBe(1);
  await expect(workbench.events).toContainText("of 300 events");
});

test("a filter keeps its control in a range that has nothing for it", async ({ app }) => {
  const workbench = new Workbench(app);
  await workbench.openText(`${steadyLog(50)}[51.000s][info][gc] GC(50) Pause Full (System.gc()) 60M->20M(128M) 9.000ms\n`);
  const full = workbench.events.getByRole("button", { name: "Full", exact: true });
  await full.click();
  await workbench.goTo("10.5 to 30.5");
  await expect(workbench.events).toContainText("No event in this range passes");
  await app.settled();
  await full.click();
  await expect(workbench.events).toContainText("of 20 events");
});

test("the search among JVMs keeps its control when few are left", async ({ app }) => {
  const pod = (pod: number) => steadyLog(20, { 1: 3 + pod }).replaceAll(/^(?=.)/gm, `[pod/shop-${pod}/app] `);
  await app.paste(pod(0) + pod(1));
  await app.openBytes("more.log", Buffer.from([2, 3, 4, 5, 6, 7, 8, 9].map(pod).join("")));
  const jvms = app.region("JVMs");
  await jvms.getByRole("searchbox").fill("shop-7");
  await app.button("Remove more.log").click();
  await expect(jvms).toContainText("0 of 2");
  await jvms.getByRole("searchbox").clear();
  await expect(jvms.locator("tbody tr")).toHaveCount(2);
});

test("Cause contains finds the notes in its column, and an operation lists only itself", async ({ app }) => {
  const workbench = new Workbench(app);
  const stop = (second: number, name: string) =>
    `[${second}.000s][info][safepoint] Safepoint "${name}", Time since last: 1000 ns, Reaching safepoint: 1000 ns, Cleanup: 1000 ns, At safepoint: 9000 ns, Total: 11000 ns\n`;
  const marking = "[21.000s][info][gc] GC(20) Pause Young (Concurrent Start) (G1 Evacuation Pause) 60M->20M(128M) 2.000ms\n";
  await workbench.openText(steadyLog(20) + marking + stop(22, "Cleanup") + stop(23, "G1PauseCleanup"));
  await workbench.events.getByRole("searchbox").fill("starts marking");
  await expect(workbench.rows).toHaveCount(1);
  await app.region("Safepoints").getByRole("button", { name: "Cleanup", exact: true }).click();
  await expect(workbench.rows.locator(".cause")).toHaveText(["Cleanup"]);
  await app.button("Remove the filter “Cause”").click();
  await expect(workbench.rows).toHaveCount(2);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE });

  test("an example opens at its verdict, and the sections are linked", async ({ app, page }) => {
    await app.button("Nothing wrong").click();
    await app.settled();
    await expect(app.verdict.locator("[aria-live]")).toBeInViewport({ ratio: 1 });
    await page.getByRole("link", { name: "Events" }).click();
    await expect(app.region("Events")).toBeInViewport();
  });

  for (const [title, table, column] of [
    ["Many threads waste eden", "Waste by collection", /^Of eden/],
    ["Long stops, short pauses", "Stops by operation", /^Waiting/],
    ["Large arrays fill the heap", "Collections by cause", /^Paused/],
  ] as const) {
    test(`the deciding column of "${table}" is on the screen`, async ({ app, page }) => {
      await app.button(title).click();
      const head = page.getByRole("table", { name: table }).getByRole("columnheader", { name: column }).first();
      expect(await head.evaluate((it) => it.getBoundingClientRect().right)).toBeLessThanOrEqual(PHONE.width);
    });
  }
});
