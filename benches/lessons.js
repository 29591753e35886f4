// Benchmarks the roofline and ladder figures: how long measuring the rooflines takes, and the speed of each CPU kernel
// in the ladder.

import { withPage } from "./site.js";

const outputs = (page) => page.$$eval("output[data-value]", (all) => all.map(({ name, dataset }) => `  ${name.padEnd(24)}${Number(dataset.value).toPrecision(3)}`).join("\n"));

/** Presses Run, and returns the seconds until the output `name` has a number. */
async function runUntil(page, name) {
  await page.getByRole("button", { name: /^Run/ }).click();
  const start = performance.now();
  await page.locator(`output[name=${name}][data-value]`).waitFor({ state: "attached", timeout: 120_000 });
  return (performance.now() - start) / 1e3;
}

export async function lessons(browser) {
  await withPage(browser, { link: "#embed/ladder?size=512" }, async (page) => {
    await runUntil(page, "register-tiles-gflops");
    await page.getByRole("button", { name: /^Run/ }).waitFor();
    console.log(`\nThe ladder at 512\n${await outputs(page)}`);
  });
  return withPage(browser, { link: "#embed/roofline" }, async (page) => {
    const seconds = await runUntil(page, "gpu-peak-gflops");
    console.log(`\nThe roofs\n${await outputs(page)}`);
    return [{ what: "Both roofs", value: seconds, unit: " s", most: 10 }];
  });
}
