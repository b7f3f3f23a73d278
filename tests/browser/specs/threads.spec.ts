import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { App, expect, sample, test } from "../support/fixtures.ts";

const EXHAUSTED = sample("threads/17-hikari-exhausted.txt.gz");
const MARKUP = "<b>api</b>";

const dumps = (): string => gunzipSync(readFileSync(EXHAUSTED)).toString();

test("pasted dumps show who waits for whom, and the application's frames stand out", async ({ app }) => {
  await app.paste(dumps().replaceAll('"api-', `"${MARKUP}-`));
  await expect(app.verdict).toContainText("17 threads wait in HikariPool.getConnection");

  const threads = app.region("Threads");
  await expect(threads.getByRole("list").first().getByRole("listitem")).toHaveText([
    `17 × ${MARKUP}-N in Real$Orders.load`,
    "wait for HikariPool.getConnection a member of its pool",
    `used by 3 × ${MARKUP}-N waiting on a socket in Scenes.slowRead`,
  ]);

  const waiting = threads.getByRole("group").first();
  const own = waiting.getByText(/^acme\.Real\$Orders\.load:\d+$/);
  await expect(own).toHaveCSS("font-weight", "600");
  await expect(waiting.getByText(/^com\.zaxxer\..*ConcurrentBag\.borrow/)).toHaveCSS("font-weight", "400");
  expect(await app.seriousViolations()).toEqual([]);

  await waiting.getByRole("button", { name: /^paste:/ }).click();
  await expect(app.page.getByText(/-\d+" #\d+ daemon prio=5/).last()).toBeVisible();
});

test("a link holds the picture, and names only if the sender adds them", async ({ app, browser }) => {
  await app.open(EXHAUSTED);
  await app.button("Share").click();
  const linkBox = app.page.getByRole("textbox", { name: "Link" });
  const link = await linkBox.inputValue();

  const other = new App(await browser.newPage());
  await other.page.goto(link);
  await expect(other.region("Threads")).toContainText(/17 × name \d+.*used by 3 × name \d+ waiting on a socket/);
  await expect(other.page.getByRole("main")).not.toContainText(/Hikari(Pool|DataSource)|acme|api-/);

  await app.page.getByRole("checkbox", { name: /names.*HikariPool/ }).check();
  await expect(linkBox).not.toHaveValue(link);
  await other.page.goto(await linkBox.inputValue());
  await expect(other.region("Threads")).toContainText("wait for HikariPool.getConnection");
  await other.page.close();
});
