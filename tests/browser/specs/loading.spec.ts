import type { Page } from "@playwright/test";

import { App, example, expect, test, textOf } from "../support/fixtures.ts";

/** Holds back the module whose file ends so, until the function returned is called. */
async function holdBack(page: Page, ending: string): Promise<() => void> {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**/*${ending}`, async (route) => {
    await released;
    await route.continue();
  });
  return release;
}

test("what is pasted and opened before any code has come is analysed when it does", async ({ page, site }) => {
  const release = await holdBack(page, "web_bg.wasm");
  await page.goto(site.url);
  const app = new App(page);
  await app.paste(textOf(example("humongous-oom/stdout.txt")));
  await app.open(example("humongous-oom/gc.log"));
  await expect(page.getByRole("status")).toContainText("Got it");
  release();
  await expect(app.region("Escalation chains")).toContainText("OOM seen");
  await expect(app.pasteBox).toBeFocused();
});

test("a link shows its verdict without the readers, and a paste waits for them", async ({ app, context }) => {
  await app.open(example("leak/gc.log"));
  await app.button("Share").click();
  const link = await app.page.getByRole("textbox", { name: "Link" }).inputValue();

  const other = new App(await context.newPage());
  const release = await holdBack(other.page, "reader_bg.wasm");
  await other.page.goto(link);
  await expect(other.verdict).toContainText("live-set-growth");
  await other.paste(textOf(example("healthy/gc.log")));
  release();
  await expect(other.verdict).toContainText("healthy");
});

test("the same files are asked for, whatever is opened", async ({ context, site, app }) => {
  await app.open(example("leak/gc.log"));
  await app.button("Share").click();
  const link = await app.page.getByRole("textbox", { name: "Link" }).inputValue();
  const asked = async (address: string): Promise<string[]> => {
    const [page, files] = [await context.newPage(), new Set<string>()];
    page.on("request", (request) => files.add(request.url().split("#")[0]));
    await Promise.all([page.waitForRequest("**/*heap_bg.wasm"), page.goto(address)]);
    return [...files].filter((file) => !/^blob:|icon\.svg$/.test(file)).sort();
  };
  expect(await asked(link)).toEqual(await asked(site.url));
});
