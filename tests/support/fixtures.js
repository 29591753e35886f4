// What every browser test starts from: the site on a server, and a page that may log no error.

import { test as base, expect } from "@playwright/test";
import { SITE, serve } from "./site.js";

export { expect };

/** The race figure, as a reader works it. */
class Race {
  constructor(page) {
    this.page = page;
    this.runButton = page.getByRole("button", { name: /^Run/ });
    this.stopButton = page.getByRole("button", { name: "Stop" });
    this.answer = page.locator(".answer");
    this.caption = page.locator("figcaption");
    this.messages = page.locator("figcaption [role=status]");
    this.sizeField = page.getByRole("textbox", { name: "Size" });
  }

  output(name) {
    return this.page.locator(`output[name=${name}]`);
  }

  /** The output's number, or null while it has none. */
  async value(name) {
    const text = await this.output(name).getAttribute("data-value");
    return text === null ? null : Number(text);
  }

  async start() {
    await this.runButton.click();
  }

  async finished() {
    await expect(this.runButton).toBeVisible({ timeout: 150_000 });
  }

  async run() {
    await this.start();
    await this.finished();
  }

  async chooseSize(text) {
    await this.sizeField.fill(text);
    await this.sizeField.press("Enter");
  }

  /** Waits until both devices have a point. */
  async firstPoints() {
    await expect(this.output("gpu-gflops")).toHaveAttribute("data-value", { timeout: 60_000 });
  }

  /** Runs one small size, and expects a speed from both devices and no message. */
  async expectToWork() {
    await this.chooseSize("40");
    await this.run();
    await expect(this.answer).toContainText("size 40");
    expect(await this.value("cpu-gflops")).toBeGreaterThan(0);
    expect(await this.value("gpu-gflops")).toBeGreaterThan(0);
    await expect(this.messages).toBeEmpty();
  }

  /** The table of results, as rows of [size, CPU, GPU, GPU with copies]. */
  async table() {
    await this.page.getByRole("button", { name: /^Measured/ }).click();
    await expect(this.page.locator("tbody tr").first()).toBeVisible();
    const rows = await this.page.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.innerText)));
    await this.page.getByRole("button", { name: "Close" }).click();
    return rows;
  }
}

/** Every length of time in `text`, in seconds. */
export function secondsIn(text) {
  const units = { ns: 1e-9, µs: 1e-6, ms: 1e-3, s: 1 };
  return [...text.matchAll(/([\d.]+)\s(ns|µs|ms|s)\b/g)].map(([, number, unit]) => number * units[unit]);
}

export const test = base.extend({
  origin: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await serve({ "/tests/": "tests", "/fixtures/": "crates/kernels/tests/fixtures" });
      await use(server.origin);
      server.close();
    },
    { scope: "worker" },
  ],

  /** A test that provokes console errors names them here. */
  expectedErrors: [null, { option: true }],

  /** Opens a link. Any script error, console error or request to another host fails the test. */
  visit: async ({ page, origin, expectedErrors }, use) => {
    const problems = [];
    page.on("pageerror", (error) => problems.push(String(error)));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => request.url().includes(origin) || problems.push(`request to ${request.url()}`));
    await use(async (link = "") => {
      await page.goto(origin + SITE + link);
      await page.locator("main, #boot-failure:visible").first().waitFor();
    });
    expect(problems.filter((problem) => !expectedErrors?.test(problem))).toEqual([]);
  },

  race: ({ page }, use) => use(new Race(page)),
});
