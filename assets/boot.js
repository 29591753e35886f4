// Starts the wasm, and shows why if it cannot start or later panics. It is a classic script in
// old syntax, so that it still runs in a browser that can run nothing else here.

/* exported whyGpusBoot */
var whyGpusBoot = {
  /** Takes away what was shown while the page loaded. */
  ready: function () {
    var loading = document.getElementById("boot-loading");
    if (loading) loading.remove();
  },

  /**
   * Shows the first failure. Later ones only follow from it.
   * @param {string} cause The `data-cause` of a paragraph in index.html.
   * @param {string} detail
   */
  fail: function (cause, detail) {
    /** @param {string} selector */
    function find(selector) {
      return /** @type {HTMLElement} */ (document.querySelector(selector));
    }
    if (!find("#boot-failure").hidden) return;
    whyGpusBoot.ready();
    find("#boot-failure pre").textContent = detail;
    find("#boot-failure [data-cause=" + cause + "]").hidden = false;
    find("#boot-failure").hidden = false;
    // An open dialog would cover the message, and a stopped page could not close it.
    var dialog = document.querySelector("dialog");
    if (dialog) dialog.remove();
  },

  /**
   * @param {string} script The address of wasm-bindgen's glue.
   * @param {string} wasm The address of the module.
   */
  start: function (script, wasm) {
    window.dispatchEvent(new Event("why-gpus:fetching"));
    whyGpusBoot.attempt(function () {
      return import(script).then(function (glue) {
        return glue.default({ module_or_path: wasm });
      });
    });
  },

  /**
   * Starts the page that is one file, whose module is compressed within it. See `crates/bundle`.
   * @param {(options: { module_or_path: ArrayBuffer }) => Promise<unknown>} init wasm-bindgen's own start.
   */
  unpack: function (init) {
    whyGpusBoot.attempt(function () {
      var packed = /** @type {HTMLElement} */ (document.getElementById("packed-wasm"));
      var text = atob(packed.textContent || "");
      var bytes = new Uint8Array(text.length);
      for (var at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      packed.remove();
      var unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
      return new Response(unpacked).arrayBuffer().then(function (module) {
        return init({ module_or_path: module });
      });
    });
  },

  /** @param {() => Promise<unknown>} begin */
  attempt: function (begin) {
    if (typeof WebAssembly === "undefined") {
      whyGpusBoot.fail("browser", "WebAssembly is missing.");
      return;
    }
    Promise.resolve()
      .then(begin)
      .catch(function (error) {
        var tooOld = error instanceof WebAssembly.CompileError && !/magic|end of|past end/.test(error.message);
        var lacks = error instanceof SyntaxError || error instanceof ReferenceError;
        whyGpusBoot.fail(tooOld || lacks ? "browser" : "load", String(error));
      });
  },
};
