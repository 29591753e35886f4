// Runs one comparison of our kernels with other libraries (peers), in the page. Every entrant runs once in each round,
// and every result is checked.

import { problem, seeded, worstError } from "../tests/support/reference.js";
import { fmaLoop } from "./fma.js";
import { peers } from "./peers.js";

const WARM_UP_ROUNDS = 3;
const CHECKED_ROWS = 6;
const TOLERANCE = 1e-3;

/**
 * A peer that is this many times slower than the fastest peer is dropped, because it cannot win and would take minutes.
 */
const HOPELESS = 8;

function retireSlowPeers(entrants) {
  const rivals = entrants.filter(({ name, failure }) => name in peers && !failure);
  const quickest = Math.min(...rivals.map(({ last }) => last));
  for (const peer of rivals.filter(({ last }) => last > HOPELESS * quickest)) {
    peer.failure = `${Math.round(peer.last / quickest)} times slower than the fastest peer in its second run`;
  }
}

export async function interleave(race) {
  const { device, op, sizes, rounds } = race;
  const options = problem(op, sizes, seeded(1));
  const ours = (workers) => () => () => window.whyGpus[op]({ ...options, device, workers });
  const own = device === "cpu" ? { "ours, one worker": ours(1), "ours, two workers": ours(2) } : { ours: ours() };
  const ceiling = device === "cpu" && op === "matmul" ? { "FMA-only loop": () => fmaLoop(2 * sizes.m * sizes.k * sizes.n) } : {};
  const entrants = Object.entries({ ...own, ...peers, ...ceiling }).map(([name, prepare]) => ({ name, prepare, ours: name in own, seconds: [] }));

  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    // The order rotates each round, so that no entrant always runs in the same position.
    const first = (round + WARM_UP_ROUNDS) % entrants.length;
    for (const entrant of [...entrants.slice(first), ...entrants.slice(0, first)].filter(({ failure }) => !failure)) {
      try {
        entrant.run ??= await entrant.prepare(race, options);
        // The pause lets the previous entrant's garbage be collected before this entrant is timed.
        await new Promise((resolve) => setTimeout(resolve, 20));
        const start = performance.now();
        const output = await entrant.run();
        entrant.last = (performance.now() - start) / 1e3;
        if (round >= 0) entrant.seconds.push(entrant.last);
        const error = entrant.name in ceiling ? 0 : worstError(op, options, output, CHECKED_ROWS);
        if (error > TOLERANCE) entrant.failure = `wrong output, off by ${error.toPrecision(2)}`;
      } catch (error) {
        entrant.failure = String(error);
      }
    }
    if (round === -WARM_UP_ROUNDS + 1) retireSlowPeers(entrants);
  }
  const info = device === "gpu" && (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))?.info;
  return {
    adapter: info ? `, on ${info.description || `${info.vendor} ${info.architecture}`}` : "",
    entrants: entrants.map(({ name, ours, seconds, failure }) => ({ name, ours, peer: name in peers, seconds, failure })),
  };
}
