import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/"] },
  js.configs.recommended,
  // Tests and benchmarks run in Node.js, and hand some of their functions to the page.
  { files: ["*.js", "tests/**", "benches/**"], languageOptions: { globals: { ...globals.node, ...globals.browser, whyGpus: "readonly" } } },
  { files: ["assets/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["crates/lab/src/browser/worker.js"], languageOptions: { sourceType: "script", globals: globals.worker } },
];
