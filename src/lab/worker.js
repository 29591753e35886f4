// A CPU worker. It is sent the compiled `crates/worker` module once, and then orders, and answers
// each. `core.rs` is the other end. It is a classic script, which runs in sandboxed frames too.

/**
 * @typedef {object} Kernels
 * @property {WebAssembly.Memory} memory
 * @property {(...job: number[]) => number} prepare
 * @property {(...how: number[]) => void} run
 */

/** @type {Kernels} */
let kernels;

/**
 * @param {number[]} job
 * @param {"write" | "run" | "read" | "whole"} verb
 * @param {number[]} numbers For a copy, where in the job's memory and how many.
 * @param {Float32Array} mailbox
 * @returns {void}
 */
function obey(job, verb, numbers, mailbox) {
  if (verb === "whole") {
    const [kernel, inputs, outputs] = numbers;
    obey(job, "write", [0, inputs], mailbox);
    obey(job, "run", [kernel, 1, 0, 1], mailbox);
    obey(job, "read", [inputs, outputs], mailbox);
    return;
  }
  const address = kernels.prepare(...job) >>> 0;
  if (address === 0) throw new Error("a worker ran out of memory");
  if (verb === "run") return kernels.run(...numbers);
  const [at, count] = numbers;
  const memory = new Float32Array(kernels.memory.buffer, address + 4 * at, count);
  if (verb === "write") memory.set(mailbox.subarray(0, count));
  else mailbox.set(memory);
}

/** @param {MessageEvent} event */
self.onmessage = async ({ data }) => {
  try {
    if (data instanceof WebAssembly.Module) {
      kernels = /** @type {Kernels} */ ((await WebAssembly.instantiate(data)).exports);
      self.postMessage(null);
    } else {
      const [job, verb, numbers, mailbox] = data;
      obey(job, verb, numbers, mailbox);
      self.postMessage(mailbox, { transfer: [mailbox.buffer] });
    }
  } catch (error) {
    self.postMessage(String(error));
  }
};
