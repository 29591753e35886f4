// Measures how attention's memory and time grow when the sequence is ten times as long.

import { memoryMeter, trackAllocations } from "../tests/support/memory.js";
import { median, timeCall, withPage } from "./site.js";

const SHAPES = { cpu: { heads: 12, n: 512, d: 64 }, gpu: { heads: 4, n: 400, d: 64 } };
const ROUNDS = 3;

/** The peak bytes that one call holds on the device: in GPU buffers, or in the CPU worker's memory. */
async function bytesOfCall(page, call, device) {
  await page.evaluate(() => (window.tracked.gpuPeak = 0));
  await call();
  return device === "gpu" ? page.evaluate(() => window.tracked.gpuPeak) : (await (await memoryMeter(page))()).workers;
}

export async function growth(browser) {
  const targets = [];
  for (const [device, short] of Object.entries(SHAPES)) {
    await withPage(browser, { link: "#embed/race", before: trackAllocations }, async (page) => {
      const [callShort, callLong] = [short, { ...short, n: 10 * short.n }].map(
        (sizes) => () => timeCall(page, "attention", sizes, { device, workers: device === "cpu" ? 1 : undefined }),
      );
      // This warm-up call absorbs the one-off cost of choosing a kernel. A worker's memory never shrinks, so the short
      // call is measured first.
      await callShort();
      const bytes = [await bytesOfCall(page, callShort, device), await bytesOfCall(page, callLong, device)];
      const times = [];
      for (let round = 0; round < ROUNDS; round++) {
        const before = [await callShort(), await callShort(), await callShort()];
        const long = await callLong();
        times.push(long / median([...before, await callShort(), await callShort()]));
      }
      const what = `${device.toUpperCase()} attention, ${short.heads} heads, from ${short.n} tokens to ten times that`;
      console.log(`\n${what}\n  ${bytes.map((count) => `${(count / 1e6).toFixed(1)} MB`).join(" to ")}, and ${times.map(Math.round).join(", ")} times the time`);
      targets.push({ what: `${what}, memory`, value: bytes[1] / bytes[0], unit: "x", most: 11 }, { what: `${what}, time`, value: median(times), unit: "x", most: 110 });
    });
  }
  return targets;
}
