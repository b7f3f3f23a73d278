// One setting governs every time on the page, and every time shown can be typed back.

import { expect, test } from "../support/fixtures.ts";
import { Workbench } from "../support/workbench.ts";

/** A pause each minute from 22:00 UTC. Berlin's clocks go forward at 01:00, and the long pauses follow. */
const LOG = Array.from({ length: 420 }, (_, minute) => {
  const date = new Date(Date.UTC(2026, 2, 28, 22, minute)).toISOString().replace("Z", "+0000");
  const length = minute >= 310 && minute < 315 ? 3000 : 2;
  return `[${date}][${minute * 60 + 10}.000s][info][gc] GC(${minute}) Pause Young (Normal) (G1 Evacuation Pause) 60M->20M(128M) ${length}.000ms\n`;
}).join("");

test.use({ timezoneId: "Europe/Berlin" });

test("a dash between two times is a range", async ({ app }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await workbench.goTo("03:00-03:40");
  await expect(workbench.range).toHaveText("2026-03-29 03:00:00.000 to 03:40:00.000");
});

test("local time follows daylight saving, in the findings too", async ({ app, page }) => {
  const workbench = new Workbench(app);
  await workbench.openText(LOG);
  await expect(app.verdict).toContainText(/03:\d\d:\d\d UTC/);
  await app.button("Local").click();
  await expect(app.verdict).toContainText(/05:\d\d:\d\d UTC\+02:00/);
  await expect(workbench.range).toHaveText(/^2026-03-28 2[23]:.* to 2026-03-29 06:59/);
  await expect(page.getByRole("main")).not.toContainText(/\d UTC(?!\+)/);
  await workbench.goTo("05:00 to 05:40");
  await expect(workbench.pauses).toHaveAccessibleName(/longest of 3 s/);

  await workbench.timeline.getByRole("button", { name: "Uptime" }).click();
  await expect(app.verdict).toContainText("uptime");
  await expect(page.getByRole("main")).not.toContainText(/2026-03-2\d \d/);
});

for (const clock of ["UTC", "Local", "Uptime"]) {
  test(`what the page prints in ${clock} can be typed back`, async ({ app }) => {
    const workbench = new Workbench(app);
    await workbench.openText(LOG);
    await workbench.goTo("00:30 to 03:40");
    await workbench.timeline.getByRole("button", { name: clock, exact: true }).click();
    await app.settled();
    const range = await workbench.range.innerText();
    const covers = await app.whatWasRead.getByText(/ to .*\(/).first().innerText();
    for (const printed of [covers, range]) {
      await app.button("Whole run").click();
      await workbench.goTo(printed);
      await expect(workbench.timeline.getByRole("alert")).toBeHidden();
    }
    await expect(workbench.range).toHaveText(range);
  });
}
