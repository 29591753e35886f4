// Measures the cost of running in a browser: our wasm matmul against NumPy's native BLAS, on one thread each.

import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { median, timeCall, withPage } from "./site.js";

const PYTHON = process.env.PYTHON ?? "python3";
const [SIZE, ROUNDS] = [1024, 41];
const ONE_THREAD = Object.fromEntries(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"].map((name) => [name, "1"]));

/**
 * A Python script that prints NumPy's version, and then answers each input line with the seconds taken by one checked
 * matmul.
 */
const SERVER = `
import sys, time, numpy
a, b = numpy.random.default_rng(1).uniform(-1, 1, (2, ${SIZE}, ${SIZE})).astype("float32")
print("NumPy", numpy.__version__, flush=True)
for _ in sys.stdin:
    start = time.perf_counter()
    c = a @ b
    seconds = time.perf_counter() - start
    assert abs(c[-1] - a[-1].astype("float64") @ b).max() < 1e-3
    print(seconds, flush=True)
`;

export async function native(browser) {
  if (spawnSync(PYTHON, ["-c", "import numpy"]).status !== 0) {
    console.log(`\nThe native BLAS is left out: ${PYTHON} has no NumPy. Install it, or set PYTHON to one that has.`);
    return [];
  }
  const python = spawn(PYTHON, ["-c", SERVER], { env: { ...process.env, ...ONE_THREAD }, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  try {
    const name = (await lines.next()).value;
    const rounds = await withPage(browser, { link: "#embed/race" }, async (page) => {
      const all = [];
      for (let round = -3; round < ROUNDS; round++) {
        const ours = await timeCall(page, "matmul", { m: SIZE, k: SIZE, n: SIZE }, { device: "cpu", workers: 1 });
        python.stdin.write("\n");
        all.push([ours, Number((await lines.next()).value)]);
      }
      return all.slice(-ROUNDS);
    });
    const rate = (side) => ((2 * SIZE ** 3) / median(rounds.map((round) => round[side])) / 1e9).toPrecision(3);
    console.log(`\nCPU matmul at ${SIZE}, one thread\n  ours ${rate(0)} GFLOP/s, and ${name} ${rate(1)}`);
    console.log(`  native code is ${median(rounds.map(([ours, theirs]) => ours / theirs)).toFixed(2)}x as fast`);
    return [];
  } finally {
    python.stdin.end();
  }
}
