import { defineConfig } from "@playwright/test";

import tests from "../playwright.config.ts";

export default defineConfig(tests, {
  testDir: ".",
  testMatch: "*.bench.ts",
  outputDir: "../../../target/browser-bench",
  timeout: 600_000,
});
