import { defineConfig } from "@playwright/test";

import tests from "./playwright.config.ts";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "screenshots.ts",
  use: { viewport: { width: 1180, height: 900 }, colorScheme: "light" },
});
