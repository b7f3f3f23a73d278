import type { Locator } from "@playwright/test";

import { type App, expect } from "./fixtures.ts";

/** A G1 log with a young pause every second, from uptime 1 s. Each takes 2 ms, but for `spikes`. */
export function steadyLog(count: number, spikes: Record<number, number> = {}): string {
  const lines = Array.from({ length: count }, (_, id) => {
    const second = id + 1;
    const pause = `Pause Young (Normal) (G1 Evacuation Pause) 60M->20M(128M)`;
    return `[${second}.000s][info][gc] GC(${id}) ${pause} ${spikes[second] ?? 2}.000ms\n`;
  });
  return `[0.000s][info][gc] Using G1\n${lines.join("")}`;
}

/** The cells of the row of a table that starts with this text. */
export function cellsOf(table: Locator, first: string): Locator {
  const rows = table.locator("tbody tr");
  return rows.filter({ hasText: new RegExp(`^${first}`) }).locator("th, td");
}

/** The timeline, the event table and the drawer. */
export class Workbench {
  readonly app: App;
  readonly timeline: Locator;
  readonly range: Locator;
  readonly pauses: Locator;
  readonly events: Locator;
  readonly rows: Locator;
  readonly drawer: Locator;
  readonly chosenLine: Locator;

  constructor(app: App) {
    this.app = app;
    this.timeline = app.region("Timeline");
    this.range = this.timeline.getByLabel("Range shown");
    this.pauses = this.timeline.getByRole("img", { name: /^Pauses\./ });
    this.events = app.region("Events");
    this.rows = this.events.locator("tbody tr");
    this.drawer = app.region("Details");
    this.chosenLine = this.drawer.getByRole("option", { selected: true });
  }

  async openText(text: string): Promise<void> {
    await this.app.openBytes("gc.log", Buffer.from(text));
    // A debug build is slow to read the longest of these logs.
    await expect(this.rows.first()).toBeVisible({ timeout: 180_000 });
  }

  async goTo(time: string): Promise<void> {
    const box = this.timeline.getByRole("textbox", { name: "Go to a time" });
    await box.fill(time);
    await box.press("Enter");
    await box.blur();
  }

  /** Moves the mouse onto the pause track, a share of the way along its time axis. */
  async point(share: number): Promise<void> {
    const [gutter, margin] = [66, 8];
    await this.pauses.scrollIntoViewIfNeeded();
    const box = await this.pauses.boundingBox();
    if (!box) throw new Error("The pause track is not on show.");
    const x = box.x + gutter + share * (box.width - gutter - margin);
    await this.app.page.mouse.move(x, box.y + box.height / 2, { steps: 2 });
  }

  async drag(from: number, to: number): Promise<void> {
    await this.point(from);
    await this.app.page.mouse.down();
    await this.point(to);
    await this.app.page.mouse.up();
  }
}
