// Seeded test inputs and f64 reference results. They are written independently of the Rust, so that each implementation
// checks the other. This module runs in the page.

/** A generator of numbers in [0, 1). */
export function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The options of a `whyGpus` call with these sizes, on inputs between -1 and 1. */
export function problem(op, sizes, random) {
  const array = (length) => new Float32Array(length).map(() => 2 * random() - 1);
  if (op === "matmul") return { ...sizes, a: array(sizes.m * sizes.k), b: array(sizes.k * sizes.n) };
  const length = sizes.heads * sizes.n * sizes.d;
  return { ...sizes, q: array(length), k: array(length), v: array(length) };
}

function matmulRow({ a, b, k, n }, row) {
  const sums = new Float64Array(n);
  for (let p = 0; p < k; p++) for (let j = 0; j < n; j++) sums[j] += a[row * k + p] * b[p * n + j];
  return sums;
}

function attentionRow({ q, k, v, n, d, causal }, row) {
  const first = row - (row % n);
  const scores = Array.from({ length: causal ? (row % n) + 1 : n }, (_, key) => {
    let sum = 0;
    for (let i = 0; i < d; i++) sum += q[row * d + i] * k[(first + key) * d + i];
    return sum / Math.sqrt(d);
  });
  const highest = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - highest));
  const total = weights.reduce((a, b) => a + b);
  return new Float64Array(d).map((_, i) => weights.reduce((sum, weight, key) => sum + weight * v[(first + key) * d + i], 0) / total);
}

/**
 * The largest error in `output`, over every row or over `rows` evenly spaced ones, edges included.
 * It is infinite if the length is wrong, or if any output is not finite.
 */
export function worstError(op, options, output, rows = Infinity) {
  const [height, width, row] =
    op === "matmul" ? [options.m, options.n, matmulRow] : [options.heads * options.n, options.d, attentionRow];
  if (output.length !== height * width || !output.every(Number.isFinite)) return Infinity;
  const count = Math.min(rows, height);
  let worst = 0;
  for (let index = 0; index < count; index++) {
    const at = Math.round((index * (height - 1)) / Math.max(count - 1, 1));
    row(options, at).forEach((expected, j) => (worst = Math.max(worst, Math.abs(output[at * width + j] - expected))));
  }
  return worst;
}
