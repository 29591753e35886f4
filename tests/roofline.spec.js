// The roofline, and the reader's own devices in the other figures.

import { Figure, Race, expect, settled, test } from "./support/fixtures.js";
import { layoutFaults, violations } from "./support/layout.js";
import { idleWorkers, noWebGpu } from "./support/mocks.js";

/** Goes to another figure within the same visit. */
async function go(page, link) {
  await page.evaluate((link) => (location.hash = link), `#embed/${link}`);
  const figure = new Figure(page, link.split("?")[0]);
  await figure.card.waitFor();
  return figure;
}

test("published roofs meet where the peak over the bandwidth says", async ({ open }) => {
  const figure = await open("#embed/roofline");
  await figure.expectValues({ ridge: 66.9e12 / 3350e9 });
  await expect(figure.output("gpu-peak-gflops")).toHaveCount(0);
  await figure.choose("GPU", "RTX 4090");
  await figure.expectValues({ ridge: 82.6e12 / 1008e9 }, 1e-3);
});

test("the batch walks decoding from memory-bound to compute-bound, unless the context is long", async ({ open }) => {
  const figure = await open("#embed/roofline?tab=batch");
  await expect(figure.answer).toContainText("waits for memory");
  // About one FLOP a byte, under a corner at 989 / 3.35.
  await figure.expectValues({ "share-of-peak": 3.35 / 989 }, 0.08);
  const corner = await figure.value("ridge-batch");
  await figure.type("Batch", String(corner - 1));
  await expect(figure.answer).toContainText("waits for memory");
  await figure.slide("Batch slider", "End");
  await expect(figure.answer).toContainText("held by arithmetic, at 100%");
  await figure.type("Context", "8k");
  await expect(figure.caption).toContainText("No batch up to 4,096 reaches the corner");
});

test("a run finds both roofs with every job under them, and the other figures then estimate for those devices", async ({ page, open }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  const roofs = await open("#embed/roofline?overlay=1");
  await roofs.run();
  await expect(roofs.messages).toBeEmpty();
  const found = {};
  for (const side of ["cpu", "gpu"]) {
    for (const name of ["peak-gflops", "bandwidth-gb-s", "copy-gb-s", "launch-seconds"]) {
      found[`${side}-${name}`] = await roofs.value(`${side}-${name}`);
      expect(found[`${side}-${name}`], name).toBeGreaterThan(0);
    }
    await roofs.expectValues({ [`${side}-ridge`]: found[`${side}-peak-gflops`] / found[`${side}-bandwidth-gb-s`] });
  }
  const words = await roofs.card.locator("figure").getAttribute("aria-label");
  for (const job of ["vector add", "sum", "vector", "matmul n=32", "matmul n=128", "attention n=168"]) {
    expect(words).toMatch(new RegExp(`${job}: [\\d.]+ FLOP a byte. Your CPU: [^:]+ of its roof. Your GPU`));
  }
  expect(words).toContain("H100 has a peak");
  await settled(page);
  expect(await roofs.card.evaluate(layoutFaults)).toEqual([]);

  const loading = await go(page, "loading?model=gpt2-small");
  await loading.choose("Device", "Your CPU, measured in a browser");
  await expect(loading.answer).toHaveText("How much memory does the CPU in your browser have?");
  await expect(loading.card.locator("output[data-value]")).toHaveCount(0);
  expect(await violations(page)).toEqual([]);
  await loading.type("Memory, GiB", "lots");
  await expect(loading.card.locator(".notice")).toContainText("“lots” is not a number");
  await loading.type("Memory, GiB", "16 GB");
  await loading.expectValues({ "pass-seconds": (await loading.value("weight-bytes")) / (1e9 * found["cpu-bandwidth-gb-s"]) }, 0.02);
  await expect(loading.caption).toContainText("Your CPU was measured in a browser");
  await expect(page.getByRole("combobox", { name: "Device" })).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(loading.answer).toContainText("software GPU have?");
  await loading.type("Memory, GiB", "8GiB");
  await loading.expectValues({ "load-seconds": (await loading.value("weight-bytes")) / (1e9 * Math.min(7, found["gpu-copy-gb-s"])) }, 0.01);

  const training = await go(page, "benchmark?device=your-gpu&utilisation=1");
  await training.expectValues({ "wall-seconds": (await training.value("training-flop")) / (1e9 * found["gpu-peak-gflops"]) }, 0.01);
  await expect(training.card.locator("tr.chosen")).toContainText(/Your GPU.*not known/);
  await expect(training.caption).toContainText("It is your CPU imitating a GPU");
  await expect((await go(page, "economics?device=your-cpu")).answer).toContainText("How much power");
  for (const link of ["benchmark?tab=inference&device=your-gpu", "benchmark?tab=memory&device=your-cpu", "loading?tab=token&device=your-gpu", "roofline?tab=batch&device=your-cpu", "matmul?tab=scale&cpu=your-cpu&gpu=your-gpu", "attention?tab=length&gpu=your-gpu", "flops?cpu=your-cpu"]) {
    const figure = await go(page, link);
    await expect(figure.caption, link).toContainText("measured in a browser");
    await expect.poll(() => figure.card.evaluate(layoutFaults), { message: link }).toEqual([]);
  }
});

test("the reader's devices are offered after any run, and choosing one measures what is missing", async ({ page, open }) => {
  await page.addInitScript(noWebGpu);
  const before = await open("#embed/benchmark?device=your-gpu");
  await expect(before.answer).toHaveText("How fast is the GPU in your browser?");
  await expect(before.card.getByRole("option", { name: /Your CPU/ })).toHaveCount(0);
  await go(page, "race?size=64");
  await new Race(page).run();

  const flops = await go(page, "flops");
  await flops.card.locator(".notes .estimated").click();
  await expect(page.getByRole("option", { name: /Your GPU/ })).toHaveCount(0);
  await flops.choose("CPU", "Your CPU, measured in a browser");
  await expect(flops.caption).toContainText(/Your CPU was measured in a browser, at .* in f32 and .*B\/s/, { timeout: 60_000 });
});

test("workers that do nothing get no roof", async ({ page, open }) => {
  await page.addInitScript(noWebGpu);
  await page.addInitScript(idleWorkers);
  await page.addInitScript(() => (window.idleWorkers = true));
  const figure = await open("#embed/roofline");
  await figure.run();
  await expect(figure.messages).toContainText("The CPU’s roof could not be measured: output 0 is 0");
  await expect(figure.output("cpu-peak-gflops")).toHaveCount(0);
});
