// The libraries that our kernels are compared with (peers). They run in the page. Each takes a case and its inputs,
// does all the setup that it can, and returns the function to time, which goes from host arrays to a host array.

const MODULES = "/benches/node_modules";

/** The name and the shape of each input. */
function inputShapes({ op, sizes: { m, k, n, heads, d } }) {
  return op === "matmul" ? [["a", [m, k]], ["b", [k, n]]] : ["q", "k", "v"].map((name) => [name, [heads, n, d]]);
}

async function onnxruntime(race, options) {
  const ort = await import(`${MODULES}/onnxruntime-web/dist/${race.device === "gpu" ? "ort.webgpu.min.mjs" : "ort.wasm.min.mjs"}`);
  ort.env.wasm.numThreads = 1;
  ort.env.webgpu.powerPreference = "high-performance";
  const executionProviders = [race.device === "gpu" ? "webgpu" : "wasm"];
  const session = await ort.InferenceSession.create(new Uint8Array(race.model), { executionProviders });
  return async () => {
    const feeds = inputShapes(race).map(([name, shape]) => [name, new ort.Tensor("float32", options[name], shape)]);
    return (await session.run(Object.fromEntries(feeds))).out.data;
  };
}

// The page is not cross-origin isolated, so jax-js and TensorFlow.js have one thread.
async function jaxJs(race, options) {
  const { init, jit, nn, numpy: np, defaultDevice } = await import(`${MODULES}/@jax-js/jax/dist/index.js`);
  const device = race.device === "gpu" ? "webgpu" : "wasm";
  await init(device);
  defaultDevice(device);
  const attention = (q, k, v) => np.matmul(nn.softmax(np.matmul(q, k.transpose([0, 2, 1])).mul(race.sizes.d ** -0.5), -1), v);
  const compiled = jit(race.op === "matmul" ? (a, b) => np.matmul(a, b) : attention);
  return () => compiled(...inputShapes(race).map(([name, shape]) => np.array(options[name], { shape, device }))).data();
}

function loadScript(path) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: `${MODULES}/@tensorflow/${path}`, onload, onerror }));
  });
}

async function tensorFlow(race, options) {
  if (!window.tf) {
    await loadScript("tfjs-core/dist/tf-core.es2017.min.js");
    await loadScript("tfjs-backend-wasm/dist/tf-backend-wasm.es2017.min.js");
    await loadScript("tfjs-backend-webgpu/dist/tf-backend-webgpu.es2017.min.js");
    window.tf.wasm.setWasmPaths(`${MODULES}/@tensorflow/tfjs-backend-wasm/dist/`);
  }
  const { tf } = window;
  if (!(await tf.setBackend(race.device === "gpu" ? "webgpu" : "wasm"))) throw new Error("its backend did not start");
  const attention = (q, k, v) => tf.matMul(tf.softmax(tf.matMul(tf.mul(q, race.sizes.d ** -0.5), k, false, true)), v);
  const compute = race.op === "matmul" ? tf.matMul : attention;
  return async () => {
    const result = tf.tidy(() => compute(...inputShapes(race).map(([name, shape]) => tf.tensor(options[name], shape))));
    const output = await result.data();
    result.dispose();
    return output;
  };
}

export const peers = { "onnxruntime-web": onnxruntime, "jax-js": jaxJs, "TensorFlow.js": tensorFlow };
