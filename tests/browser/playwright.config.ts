import { defineConfig } from "@playwright/test";

import { chromiumPath } from "./support/programs.ts";

export default defineConfig({
  testDir: "specs",
  outputDir: "../../target/browser-tests",
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, because the tests also run on a debug build and a busy machine.
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    launchOptions: { executablePath: chromiumPath() },
    permissions: ["clipboard-read", "clipboard-write"],
    viewport: { width: 1280, height: 900 },
  },
});
