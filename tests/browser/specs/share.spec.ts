import type { Browser, Locator } from "@playwright/test";

import { App, example, expect, test, textOf } from "../support/fixtures.ts";

const INCIDENT = ["gc.log", "stdout.txt"].map((it) => textOf(example(`humongous-oom/${it}`))).join("");
const MARKUP = `<img src=x onerror=alert(1)><script>alert(2)</script>`;

const linkBox = (app: App): Locator => app.page.getByRole("textbox", { name: "Link" });
const sentence = (app: App): Locator => app.verdict.locator("[aria-live]");

async function share(app: App, text: string): Promise<string> {
  await app.paste(text);
  await app.button("Share").click();
  return linkBox(app).inputValue();
}

async function inFreshProfile(browser: Browser, link: string): Promise<App> {
  const page = await browser.newPage();
  await page.goto(link);
  return new App(page);
}

test("a link opens the same report in a fresh profile", async ({ app, browser, site }) => {
  const link = await share(app, INCIDENT);
  expect(link.startsWith(`${site.url}#`)).toBe(true);
  expect(link).toMatch(/^.{1,1999}[A-Za-z0-9]$/);

  const other = await inFreshProfile(browser, link);
  await expect(sentence(other)).toHaveText((await sentence(app).textContent()) ?? "");
  await expect(other.region("What was read")).toContainText("Opened from a link");
  await expect(other.region("Causes")).toContainText("G1 Humongous Allocation");
  await expect(other.region("Escalation chains")).toContainText("OOM seen");
  await expect(other.region("OOM triage")).toContainText("Java heap space");

  await other.open(example("healthy/gc.log"));
  await expect(other.verdict).toContainText("healthy");
  await expect(other.page).toHaveURL(site.url);
  await other.page.close();
});

test("a link holds no secret and no name, unless the sender adds names", async ({ app, browser }) => {
  const flags = "Picked up JAVA_TOOL_OPTIONS: -Xmx32m -Ddb.password=hunter2\n";
  const log = (flags + INCIDENT.replace('"app"', '"billing-7"')).replace(
    /^(?=.)/gm,
    "Dec 25 17:52:56 vault-host-9 java[41]: ",
  );
  const link = await share(app, log);
  await expect(app.region("What was read")).toContainText("vault-host-9");
  await app.button("Copy with the verdict").click();
  await expect(app.button("Copied")).toBeVisible();
  const message = await app.page.evaluate(() => navigator.clipboard.readText());
  expect(message).toContain(link);

  const other = await inFreshProfile(browser, link);
  await other.button("Share").click();
  const allItHolds = await other.saved(other.button("JSON"));
  expect(allItHolds).toContain("oom-heap");
  expect(message + allItHolds).not.toMatch(/hunter2|vault-host|billing-7|retainArrays/);

  await app.page.getByRole("checkbox", { name: /names.*billing-7/ }).check();
  await expect(linkBox(app)).not.toHaveValue(link);
  await other.page.goto(await linkBox(app).inputValue());
  await expect(other.verdict).toContainText("billing-7");
  expect(await other.saved(other.button("JSON"))).not.toContain("hunter2");
  await other.page.close();
});

test("a fuller link is a choice, with its length shown", async ({ app }) => {
  const link = await share(app, textOf(example("leak/gc.log")));
  const choice = app.page.getByRole("checkbox", { name: /Fuller detail: [\d,]+ characters/ });
  await choice.check();
  await expect(linkBox(app)).not.toHaveValue(link);
  const { length } = await linkBox(app).inputValue();
  expect(length).toBeGreaterThan(link.length);
  await expect(choice).toHaveAccessibleName(new RegExp(length.toLocaleString("en-GB")));
});

test("a damaged link says so, and shows no report", async ({ app, browser }) => {
  const link = await share(app, INCIDENT);
  const altered = link.slice(0, -30) + (link.at(-30) === "a" ? "b" : "a") + link.slice(-29);
  for (const [damaged, says] of [
    [link.slice(0, -40), "cut short"],
    [altered, "altered"],
    [link.replace("#pt2.", "#pt9."), "newer version"],
  ]) {
    const other = await inFreshProfile(browser, damaged);
    await expect(other.alert).toContainText(says);
    await expect(other.verdict).toBeHidden();
    await other.page.close();
  }
});

test("the paste box opens a link that a mail filter wrapped", async ({ app }) => {
  const link = await share(app, INCIDENT);
  await app.reload();
  await app.paste(`See https://filter.example/?url=${encodeURIComponent(link)}&id=7`);
  await expect(app.region("What was read")).toContainText("Opened from a link");
  await expect(app.verdict).toContainText("oom-heap");
});

test("each export is saved, and the JSON opens again", async ({ app }) => {
  await share(app, INCIDENT);
  const verdict = (await sentence(app).textContent()) ?? "";
  expect(await app.saved(app.button("Markdown"))).toContain("Escalation chains");
  expect(await app.saved(app.button("HTML"))).toContain("<svg");
  expect((await app.saved(app.button("CSV"))).match(/,Full,/g)).toHaveLength(2);
  const json = await app.saved(app.button("JSON"));
  await app.reload();
  await app.openBytes("report.json", Buffer.from(json));
  await expect(sentence(app)).toHaveText(verdict);
});

test("markup in a log or a link stays text, in the page and in exports", async ({ app, browser }) => {
  await share(app, INCIDENT.replace('"app"', `"${MARKUP}"`));
  await expect(app.region("OOM triage")).toContainText(MARKUP);
  await expect(app.page.locator("main img, main script")).toHaveCount(0);
  expect(await app.saved(app.button("Markdown"))).not.toMatch(/(?<!\\)<(img|script)/);
  const html = await app.saved(app.button("HTML"));

  const anonymous = await linkBox(app).inputValue();
  await app.page.getByRole("checkbox", { name: /names/ }).check();
  await expect(linkBox(app)).not.toHaveValue(anonymous);
  const other = await inFreshProfile(browser, await linkBox(app).inputValue());
  await expect(other.verdict).toContainText("<img src=x");
  await expect(other.page.locator("main img, main script")).toHaveCount(0);

  await other.page.goto("about:blank");
  await other.page.setContent(html);
  await expect(other.page.locator("body")).toContainText(MARKUP);
  await expect(other.page.locator("img, script")).toHaveCount(0);
  await other.page.close();
});

test("the decision record follows its conditions, and its edits survive a reload", async ({ app }) => {
  const record = app.region("Decision record");
  const openRecord = async () => {
    await app.paste(INCIDENT);
    await record.getByText("Evidence, hypothesis").click();
  };
  await openRecord();
  await expect(record.getByRole("checkbox", { name: "OOMs have begun" })).toBeChecked();
  await record.getByRole("textbox", { name: "Owners" }).fill("The billing team");
  const before = await app.saved(app.button("Save the record"));
  await record.getByRole("checkbox", { name: "one replica" }).check();

  await app.reload();
  await openRecord();
  await expect(record.getByRole("textbox", { name: "Owners" })).toHaveValue("The billing team");
  await expect(record.getByRole("checkbox", { name: "one replica" })).toBeChecked();
  const after = await app.saved(app.button("Save the record"));
  expect(after).toContain("The billing team");
  expect(after).not.toEqual(before);
});

test("an exported report, opened again, is not read as a log", async ({ app }) => {
  await share(app, INCIDENT);
  for (const text of [await app.saved(app.button("Markdown")), await app.saved(app.button("HTML"))]) {
    await app.reload();
    await app.openBytes("report", Buffer.from(text));
    await expect(app.alert).toContainText("exported");
    await expect(app.verdict).toBeHidden();
  }
});
