// Starts the wasm, and shows why if it cannot start or later panics. It is a classic script in
// old syntax, so that it still runs in a browser that can run nothing else here.

/* exported whyGpusBoot */
var whyGpusBoot = {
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
    find("#boot-loading").hidden = true;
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
    if (typeof WebAssembly === "undefined") {
      whyGpusBoot.fail("browser", "WebAssembly is missing.");
      return;
    }
    import(script)
      .then(function (glue) {
        return glue.default({ module_or_path: wasm });
      })
      .catch(function (error) {
        var tooOld = error instanceof WebAssembly.CompileError && !/magic|end of|past end/.test(error.message);
        whyGpusBoot.fail(tooOld || error instanceof SyntaxError ? "browser" : "load", String(error));
      });
  },
};
