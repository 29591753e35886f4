// A loop of only fused multiply-adds, which gives the peak FLOP/s of one wasm thread. The module is assembled here from
// bytes, so that it is independent of the kernels that are compared with it.

const CHAINS = 12;
const FLOP_PER_ROUND = CHAINS * 8;

const sized = (bytes) => [0x80 | (bytes.length & 0x7f), bytes.length >> 7, ...bytes];
const section = (id, bytes) => [id, ...sized(bytes)];
const [get, set, tee] = [0x20, 0x21, 0x22].map((opcode) => (local) => [opcode, local]);
const [SPLAT, FIRST_LANE, ADD, MADD] = [[0xfd, 0x13], [0xfd, 0x1f, 0], [0xfd, 0xe4, 0x01], [0xfd, 0x85, 0x02]];

/**
 * Assembles a wasm module that exports `f(rounds, x)`. Each accumulator chain starts at a different multiple of x and
 * gains x · x in every round, and `f` returns x plus the sum of the chains.
 */
function assemble() {
  const [ROUNDS, X, FACTOR] = [0, 1, 2];
  const chains = Array.from({ length: CHAINS }, (_, chain) => FACTOR + 1 + chain);
  const body = [
    [1, CHAINS + 1, 0x7b],
    [get(X), SPLAT, set(FACTOR)],
    chains.map((chain) => [get(chain - 1), get(FACTOR), ADD, set(chain)]),
    [0x03, 0x40],
    chains.map((chain) => [get(FACTOR), get(FACTOR), get(chain), MADD, set(chain)]),
    [get(ROUNDS), 0x41, 1, 0x6b, tee(ROUNDS), 0x0d, 0, 0x0b],
    [get(FACTOR), chains.map((chain) => [get(chain), ADD]), FIRST_LANE, 0x0b],
  ].flat(Infinity);
  const [type, name] = [[1, 0x60, 2, 0x7f, 0x7d, 1, 0x7d], [1, 1, "f".charCodeAt(0), 0, 0]];
  return new Uint8Array([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...section(1, type), ...section(3, [1, 0]), ...section(7, name), ...section(10, [1, ...sized(body)])]);
}

/** Returns a function that does `flop` of multiply-adds, and throws if their sum is wrong. */
export async function fmaLoop(flop) {
  const { f } = (await WebAssembly.instantiate(assemble())).instance.exports;
  const rounds = 20_000;
  const expected = 1 + (CHAINS * (CHAINS + 3)) / 2 + CHAINS * rounds;
  return () => {
    for (let done = 0; done < flop; done += rounds * FLOP_PER_ROUND) {
      if (f(rounds, 1) !== expected) throw new Error("the loop did not do its work");
    }
  };
}
