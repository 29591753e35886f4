import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/support/site.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "target/test-results",
  // One more than two cores, because a test spends part of its time waiting for frames and timers.
  workers: 3,
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // These limits only end a hang. Speed is the benchmark's business.
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: { launchOptions, viewport: { width: 1280, height: 900 } },
});
