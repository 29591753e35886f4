// Benchmarks live training: how soon the model learns, how well the CPU and GPU agree, its speed relative to our
// matmul, and its memory use.

import { readFileSync } from "node:fs";
import { memoryMeter, trackAllocations } from "../tests/support/memory.js";
import { hardwareThreads, noWebGpu } from "../tests/support/mocks.js";
import { root } from "../tests/support/site.js";
import { median, withPage } from "./site.js";

const twoThreadsAndNoGpu = `(${hardwareThreads})(2), (${noWebGpu})()`;
const words = (text) => text.toLowerCase().match(/[a-z]+/g) ?? [];

/** Presses Run, and returns the seconds until the run has ended. */
export async function trained(page) {
  const [run, start] = [page.getByRole("button", { name: /^Run/ }), performance.now()];
  await run.click();
  await run.waitFor({ timeout: 600_000 });
  return (performance.now() - start) / 1e3;
}

/** Downloads the current run with "Save this run", and returns the parsed JSON. */
export async function savedRun(page) {
  await page.getByRole("button", { name: "How it runs" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save this run").click()]);
  await page.keyboard.press("Escape");
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

async function twentySteps(page) {
  const seconds = await trained(page);
  const { cpu, gpu } = await savedRun(page);
  const [first, onCpu, onGpu] = [cpu.points[0][2], cpu.points[19][2], gpu.points[19][2]];
  console.log(`  20 steps: CPU ${cpu.points[19][1].toFixed(2)} s, GPU ${gpu.points[19][1].toFixed(2)} s, loss ${first.toFixed(3)} to ${onCpu.toFixed(3)}`);
  return [
    { what: "20 steps on both devices, from Run", value: seconds, unit: " s", most: 20 },
    { what: "the gap between their losses then", value: 100 * Math.abs(onGpu / onCpu - 1), unit: "%", most: 1 },
    { what: "the fall in the loss", value: 100 * (1 - onCpu / first), unit: "%", least: 5 },
  ];
}

/**
 * Measures the share of real words in the model's sample after a minute. Only words of three letters or more count,
 * because an untrained model writes no real ones.
 */
async function firstMinute(page) {
  await trained(page);
  const { cpu } = await savedRun(page);
  const [known, [[, sample]]] = [new Set(words(readFileSync(`${root}crates/train/text/alice.txt`, "utf8"))), cpu.samples];
  const written = words(sample).filter((word) => word.length >= 3);
  console.log(`  After ${cpu.points.at(-1)[0]} steps, the CPU writes: ${JSON.stringify(sample)}`);
  const value = (100 * written.filter((word) => known.has(word)).length) / written.length;
  return [{ what: "the CPU's words of 3 letters or more that are real, after a minute's run on both", value, unit: "%", least: 50 }];
}

/**
 * Compares the FLOP/s of training the largest model on two workers with the race's matmul on two workers, whose data is
 * already resident.
 */
async function largest(page) {
  const shares = [];
  const run = async (link) => {
    await page.evaluate((link) => (location.hash = `embed/${link}`), link);
    await page.locator(`[data-figure=${link.split("?")[0]}]`).waitFor();
    await trained(page);
  };
  for (let round = 0; round < 5; round++) {
    await run("train?size=large&steps=8");
    const { flop, cpu } = await savedRun(page);
    const [steps, seconds] = cpu.points.at(-1);
    await run("race?size=1024");
    const [training, matmul] = [(flop * steps) / seconds / 1e9, Number(await page.locator("[name=cpu-gflops]").getAttribute("data-value"))];
    console.log(`  The largest model on ${cpu.count} workers: ${training.toFixed(1)} GFLOP/s, and matmul at 1,024: ${matmul.toFixed(1)}`);
    shares.push((100 * training) / matmul);
  }
  return [{ what: "a CPU step of the largest model, as a share of our matmul", value: median(shares), unit: "%", least: 40 }];
}

async function memory(page) {
  const [meter, held] = [await memoryMeter(page), []];
  for (const steps of [100, 1100]) {
    await page.evaluate((steps) => (location.hash = `embed/train?size=tiny&steps=${steps}`), steps);
    await page.getByRole("button", { name: /^Run (on|\()/ }).waitFor();
    await trained(page);
    held.push((await meter({ collect: true })).total / 1e6);
  }
  console.log(`  MB held at steps 100 and 1,100 of the smallest model: ${held.map((megabytes) => megabytes.toFixed(1)).join(", ")}`);
  return [{ what: "memory held after 1,000 more steps on both devices", value: held[1] / held[0], unit: "x", most: 1.05 }];
}

export async function train(browser) {
  console.log("\nTraining");
  const targets = [];
  for (const [keys, measure, before] of [["steps=20", twentySteps], ["", firstMinute], ["", largest, twoThreadsAndNoGpu], ["", memory, trackAllocations]]) {
    targets.push(...(await withPage(browser, { link: `#embed/train?${keys}`, before }, measure)));
  }
  return targets;
}
