// `window.whyGpus`: every kernel of the release build against a reference written in JavaScript.

import { expect, test } from "./support/fixtures.js";
import * as mocks from "./support/mocks.js";
import { seeded } from "./support/reference.js";

/** In the page: the cases, each through every kernel of `device`, that are wrong or change their inputs. */
async function failures({ op, device, cases, tolerance }) {
  const { problem, seeded, worstError } = await import("/tests/support/reference.js");
  const [random, failed] = [seeded(7), []];
  const kernels = [undefined, ...whyGpus.kernels[op][device]];
  const ways = kernels.flatMap((kernel) => (device === "cpu" ? [undefined, 1, 2, 7].map((workers) => ({ kernel, workers })) : [{ kernel }]));
  let ran = 0;
  for (const [index, sizes] of cases.entries()) {
    const options = problem(op, sizes, random);
    const fingerprint = () => Object.values(options).map(String).join();
    const before = fingerprint();
    // Each variant of the largest tile takes seconds to compile, so the native tests try the rest of them.
    for (const way of ways.filter(({ kernel }) => !kernel?.endsWith("16x16") || index === 2 || index === 3)) {
      ran++;
      const output = await whyGpus[op]({ ...options, ...way, device });
      const error = output instanceof Float32Array ? worstError(op, options, output) : Infinity;
      if (error > tolerance) failed.push({ sizes, way, error });
    }
    if (fingerprint() !== before) failed.push({ sizes, error: "an input changed" });
  }
  return { failed, ran };
}

const random = seeded(11);
const upTo = (most) => 1 + Math.floor(random() * most);

const cases = {
  matmul: [
    ...[[1, 1, 1], [1, 700, 1], [130, 1, 530], [68, 400, 132], [2, 9001, 3]].map(([m, k, n]) => ({ m, k, n })),
    ...Array.from({ length: 10 }, () => ({ m: 2 * upTo(70) - 1, k: 2 * upTo(70) - 1, n: upTo(140) })),
  ],
  attention: [
    ...[1, 17, 65].map((n) => ({ heads: 2, n, d: 64 })),
    { heads: 1, n: 19, d: 256 },
    ...Array.from({ length: 5 }, () => ({ heads: upTo(5), n: upTo(140), d: upTo(12) })),
  ].flatMap((sizes) => [false, true].map((causal) => ({ ...sizes, causal }))),
};

for (const device of ["cpu", "gpu"]) {
  for (const op of ["matmul", "attention"]) {
    test(`${op} on the ${device} matches the reference on odd shapes`, async ({ page, visit }) => {
      await visit("#embed/race");
      const { failed, ran } = await page.evaluate(failures, { op, device, cases: cases[op], tolerance: op === "matmul" ? 5e-4 : 1e-5 });
      expect(failed).toEqual([]);
      expect(ran).toBeGreaterThan(3 * cases[op].length);
    });
  }

  test(`attention on the ${device} matches PyTorch on GPT-2, and survives extreme scores`, async ({ page, visit }) => {
    await visit("#embed/race");
    const errors = await page.evaluate(async (device) => {
      const { heads } = await (await fetch("/fixtures/gpt2-heads.json")).json();
      // Equal scores weigh every key the same, so each output is the mean of 0, 1, …, its own row.
      const uniform = ([d, q, k]) => {
        const [n, each] = [21, (value) => Array.from({ length: 21 * d }, (_, index) => value(Math.floor(index / d)))];
        return { n, d, q: each(() => q), k: each(() => k), v: each((row) => row), output: each((row) => row / 2) };
      };
      const errors = [];
      for (const { n, d, output, ...head } of [...heads, ...[[64, 25, -50], [128, 32, 32]].map(uniform)]) {
        const [q, k, v] = [head.q, head.k, head.v].map((numbers) => Float32Array.from(numbers));
        for (const kernel of whyGpus.kernels.attention[device]) {
          const got = await whyGpus.attention({ device, kernel, q, k, v, heads: 1, n, d, causal: true });
          errors.push(Math.max(...output.map((expected, index) => Math.abs(got[index] - expected))));
        }
      }
      return errors;
    }, device);
    expect(errors.length).toBeGreaterThanOrEqual(16);
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });

  test(`large and oddly held arrays work on the ${device}`, async ({ page, visit }) => {
    await visit("#embed/race");
    const errors = await page.evaluate(async (device) => {
      const { problem, seeded, worstError } = await import("/tests/support/reference.js");
      const check = async (op, options, kernel) => worstError(op, options, await whyGpus[op]({ ...options, device, kernel }), 50);
      const frame = document.body.appendChild(document.createElement("iframe")).contentWindow;
      const small = problem("matmul", { m: 3, k: 5, n: 2 }, seeded(2));
      const views = { ...small, a: Float32Array.of(9, ...small.a, 9).subarray(1, -1), b: frame.Float32Array.from(small.b) };
      const [slowest] = whyGpus.kernels.attention[device];
      const alone = device === "cpu" ? { workers: 1 } : {};
      return Promise.all([
        check("matmul", views),
        // More numbers than one message to a worker holds, in and out.
        check("matmul", { ...problem("matmul", { m: 2101, k: 3, n: 1203 }, seeded(3)), ...alone }, whyGpus.kernels.matmul[device][0]),
        check("matmul", { ...problem("matmul", { m: 5, k: 2101, n: 1203 }, seeded(4)), ...alone }, whyGpus.kernels.matmul[device][1]),
        // More rows than one dispatch may have groups.
        check("attention", problem("attention", { heads: 8200, n: 8, d: 2 }, seeded(5)), slowest),
      ]);
    }, device);
    expect(Math.max(...errors)).toBeLessThan(5e-4);
  });
}

test("a bad call rejects with an Error that names the cause, and the next call works", async ({ page, visit }) => {
  await page.addInitScript(mocks.defaultBindingLimit);
  await visit("#embed/race");
  const { messages, next, figures } = await page.evaluate(async () => {
    const ones = (length) => new Float32Array(length).fill(1);
    const good = { device: "cpu", a: ones(6), b: ones(6), m: 2, k: 3, n: 2 };
    const heads = { device: "gpu", q: ones(4), k: ones(4), v: ones(4), heads: 1, n: 2, d: 2 };
    const calls = [
      whyGpus.matmul(),
      whyGpus.matmul({ ...good, device: "tpu" }),
      whyGpus.matmul({ ...good, m: 0 }),
      whyGpus.matmul({ ...good, k: 1.5 }),
      whyGpus.matmul({ ...good, n: "2" }),
      whyGpus.matmul({ ...good, n: 2 ** 32 + 2 }),
      whyGpus.matmul({ ...good, a: [1, 1, 1, 1, 1, 1] }),
      whyGpus.matmul({ ...good, b: new Float64Array(6) }),
      whyGpus.matmul({ ...good, b: ones(7) }),
      whyGpus.matmul({ ...good, kernel: "tiled" }),
      whyGpus.matmul({ ...good, workers: 0 }),
      whyGpus.matmul({ ...good, m: 70_000, n: 70_000 }),
      whyGpus.matmul({ device: "gpu", a: ones(5793), b: ones(5793), m: 5793, k: 1, n: 5793 }),
      whyGpus.attention({ ...heads, d: 257 }),
      whyGpus.attention({ ...heads, v: undefined }),
      whyGpus.attention({ ...heads, causal: "false" }),
    ];
    const messages = await Promise.all(calls.map((call) => call.then(() => "it resolved", (error) => error instanceof Error && error.message)));
    return { messages, next: [...(await whyGpus.matmul(good)), ...(await whyGpus.attention(heads))], figures: whyGpus.figures };
  });
  const causes = [
    "whyGpus.matmul: the argument must be an object of options, and is missing",
    'device must be one of "cpu", "gpu", and is "tpu"',
    "m must be a whole number from 1",
    "and is 1.5",
    'and is "2"',
    "and is 4294967298",
    "a must be a Float32Array, and is of type Array",
    "b must be a Float32Array, and is of type Float64Array",
    "b has length 7, but these sizes need 6",
    'kernel must be one of "naive", "loop-order", "cache-blocks", "packed"',
    "workers must be a whole number",
    "the result would hold 4900000000 numbers",
    "(128 MiB)",
    "whyGpus.attention: d = 257 is past the limit of 256",
    "v must be a Float32Array, and is missing",
    "causal must be true or false",
  ];
  expect(messages).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(next).toEqual([3, 3, 3, 3, 1, 1, 1, 1]);
  expect(figures).toContain("race");
});

test("a call after the device was lost gets a new one", async ({ page, visit }) => {
  await page.addInitScript(mocks.exposeDevices);
  await visit("#embed/race");
  const products = await page.evaluate(async () => {
    const multiply = async () => (await whyGpus.matmul({ device: "gpu", a: Float32Array.of(2), b: Float32Array.of(4), m: 1, k: 1, n: 1 }))[0];
    const first = await multiply();
    window.devices[0].destroy();
    await window.devices[0].lost;
    return [first, await multiply(), window.devices.length];
  });
  expect(products).toEqual([8, 8, 2]);
});
