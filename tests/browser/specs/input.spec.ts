import { expect, test } from "../support/fixtures.ts";

test("a link that was cut short says so", async ({ app }) => {
  await app.paste("https://example.org/#pt1.900.abc");
  await expect(app.alert).toContainText("cut short");
});
