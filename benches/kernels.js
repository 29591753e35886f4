// Compares our kernels with other libraries (peers): the cases to run, and the speed ratios that result.

import { onnxModels } from "./onnx.js";
import { median, withPage } from "./site.js";

const square = (n) => ({ m: n, k: n, n });

/** Calls `use` with a function that benchmarks one case against the peers. */
function withPeers(browser, use) {
  return withPage(browser, {}, (page) =>
    use(async (device, op, sizes, rounds) => {
      const spec = { device, op, sizes, rounds, model: [...onnxModels[op](sizes)] };
      const { adapter, entrants } = await page.evaluate(async (spec) => (await import("/benches/interleave.js")).interleave(spec), spec);
      return report(`${device.toUpperCase()} ${op}, ${JSON.stringify(sizes).replace(/[{}"]/g, "")}${adapter}`, op, sizes, entrants);
    }),
  );
}

/**
 * Prints the results of one case. Each ratio is the median of the per-round ratios, because entrants in the same round
 * see the same machine noise.
 */
function report(title, op, sizes, entrants) {
  const flop = op === "matmul" ? 2 * sizes.m * sizes.k * sizes.n : 4 * sizes.heads * sizes.n ** 2 * sizes.d;
  const rate = (seconds) => (flop / seconds / 1e9).toPrecision(3);
  console.log(`\n${title}\n  ${"GFLOP/s".padEnd(22)}median  slowest to fastest`);
  for (const { name, seconds, failure, ours } of entrants) {
    if (failure && ours) throw new Error(`${name}: ${failure}`);
    const figures = failure ? `left out: ${failure}` : `${rate(median(seconds)).padStart(6)}  ${rate(Math.max(...seconds))} to ${rate(Math.min(...seconds))}`;
    console.log(`  ${name.padEnd(22)}${figures}`);
  }
  const ratio = (fast, slow) => median(fast.seconds.map((seconds, round) => slow.seconds[round] / seconds));
  const [ours, twoWorkers] = entrants.filter(({ ours }) => ours);
  const peers = entrants.filter(({ peer, failure }) => peer && !failure);
  if (peers.length === 0) throw new Error("no peer gave a right answer");
  const overPeer = Math.min(...peers.map((peer) => ratio(ours, peer)));
  const overOneWorker = twoWorkers && ratio(twoWorkers, ours);
  console.log(`  ours is ${overPeer.toFixed(2)}x the fastest peer${twoWorkers ? `, and two workers are ${overOneWorker.toFixed(2)}x one` : ""}`);
  const loop = entrants.find(({ ours, peer, failure }) => !ours && !peer && !failure);
  return { overPeer, overOneWorker, ofLoop: loop && ratio(ours, loop) };
}

const attention = (heads, n) => ({ heads, n, d: 64 });

export function cpu(browser) {
  return withPeers(browser, async (race) => {
    const targets = [];
    for (const [op, sizes] of [["matmul", square(1024)], ["matmul", square(1001)], ["attention", attention(12, 512)], ["attention", attention(12, 501)]]) {
      const { overPeer, overOneWorker, ofLoop } = await race("cpu", op, sizes, 41);
      const what = `CPU ${op} at ${sizes.n}`;
      targets.push(
        { what: `${what}, one thread, over the fastest peer`, value: overPeer, unit: "x", least: 1.3 },
        { what: `${what}, two workers over one`, value: overOneWorker, unit: "x", least: 1.7 },
        ...(ofLoop ? [{ what: `${what}, of an FMA-only loop`, value: 100 * ofLoop, unit: "%", least: 75 }] : []),
      );
    }
    return targets;
  });
}

export function gpu(browser) {
  return withPeers(browser, async (race) => {
    const targets = [];
    for (const [op, sizes] of [...[512, 500, 509].map((n) => ["matmul", square(n)]), ...[320, 317].map((n) => ["attention", attention(8, n)])]) {
      const { overPeer } = await race("gpu", op, sizes, 9);
      targets.push({ what: `GPU ${op} at ${sizes.n}, over the fastest peer`, value: overPeer, unit: "x", least: 1.2 });
    }
    return targets;
  });
}
