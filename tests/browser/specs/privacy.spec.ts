import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import type { Request } from "@playwright/test";

import { App, DIST, example, expect, test, textOf } from "../support/fixtures.ts";
import { serve } from "../support/server.ts";

test("only the site's own files are asked for, and nothing once it has loaded", async ({
  context,
  page,
  site,
}) => {
  const requests: Request[] = [];
  context.on("request", (request) => {
    if (!request.url().startsWith("blob:")) requests.push(request);
  });
  const app = await App.load(page, site.url);

  const ownFiles = ["", ...readdirSync(DIST)].map((name) => `GET ${site.url}${name}`);
  const asked = () => requests.map((request) => `${request.method()} ${request.url()}`);
  expect(ownFiles).toEqual(expect.arrayContaining(asked()));
  requests.length = 0;

  await app.paste(textOf(example("humongous-oom/stdout.txt")));
  await app.open(example("humongous-oom/gc.log"));
  await expect(app.region("Escalation chains")).toContainText("OOM seen");
  await app.button("Share").click();
  await app.saved(app.button("HTML"));
  expect(asked().filter((request) => !request.endsWith("/icon.svg"))).toEqual([]);
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  expect(context.serviceWorkers()).toEqual([]);
});

test("the policy stops the page and the worker from reaching another origin", async ({
  context,
  page,
  site,
}) => {
  const elsewhere = await serve(DIST);
  const reaches = (url: string) => fetch(url, { mode: "no-cors" }).then(() => true, () => false);
  const unguarded = await context.newPage();
  await unguarded.goto(`${site.url}icon.svg`);
  expect(await unguarded.evaluate(reaches, elsewhere.url)).toBe(true);

  const [worker] = await Promise.all([page.waitForEvent("worker"), page.goto(site.url)]);
  expect(await page.evaluate(reaches, elsewhere.url)).toBe(false);
  expect(await worker.evaluate(reaches, elsewhere.url)).toBe(false);
  await elsewhere.close();
});

test("the page analyses one input after another with the server stopped", async ({ app, site }) => {
  await site.close();
  await app.paste(textOf(example("healthy/gc.log")));
  await expect(app.verdict).toContainText("healthy");
  await app.paste(textOf(example("leak/gc.log")));
  await expect(app.verdict).toContainText("live-set-growth");
});

test("the single file works from disk, examples included", async ({ page }) => {
  await page.goto(pathToFileURL(join(DIST, "pausetrail.html")).href);
  const app = new App(page);
  await app.button("Nothing wrong").click();
  await expect(app.verdict).toContainText("healthy");
  await app.open(example("leak/gc.log"));
  await expect(app.verdict).toContainText("live-set-growth");
});
