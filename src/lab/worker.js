// A CPU worker. It is sent the compiled `crates/worker` module once, and then orders, and answers
// each. `core.rs` and `replica.rs` are the other end. It is a classic script, which runs in sandboxed frames too.

/**
 * @typedef {object} Kernels
 * @property {WebAssembly.Memory} memory
 * @property {(...job: number[]) => number} prepare
 * @property {(...how: number[]) => void} run
 * @property {(...division: number[]) => number} enlist
 * @property {(number: number) => number} array
 * @property {(start: number, end: number) => void} operate
 */

/** @typedef {[array: number, at: number] | undefined} Place */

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

/**
 * Unpacks the parcels into the replica, runs each stage, and fills the parcels.
 * @param {[mail: Float32Array, to: Place, from: Place][]} parcels
 * @param {[start: number, end: number][]} stages
 * @returns {number[]} The seconds of each stage.
 */
function train(parcels, stages) {
  /** @type {(place: number[], length: number) => Float32Array} */
  const numbers = ([array, at], length) => new Float32Array(kernels.memory.buffer, (kernels.array(array) >>> 0) + 4 * at, length);
  for (const [mail, to] of parcels) if (to) numbers(to, mail.length).set(mail);
  const seconds = stages.map((stage) => {
    const start = performance.now();
    kernels.operate(...stage);
    return (performance.now() - start) / 1e3;
  });
  for (const [mail, , from] of parcels) if (from) mail.set(numbers(from, mail.length));
  return seconds;
}

/** @param {MessageEvent} event */
self.onmessage = async ({ data }) => {
  try {
    if (data instanceof WebAssembly.Module) {
      kernels = /** @type {Kernels} */ ((await WebAssembly.instantiate(data)).exports);
      self.postMessage(null);
    } else if (data[0] === "enlist") {
      self.postMessage(kernels.enlist(...data[1]));
    } else if (data[0] === "train") {
      const mails = data[1].map((/** @type {[Float32Array]} */ [mail]) => mail);
      self.postMessage([mails, train(data[1], data[2])], { transfer: mails.map((/** @type {Float32Array} */ mail) => mail.buffer) });
    } else {
      const [job, verb, numbers, mailbox] = data;
      obey(job, verb, numbers, mailbox);
      self.postMessage(mailbox, { transfer: [mailbox.buffer] });
    }
  } catch (error) {
    self.postMessage(String(error));
  }
};
