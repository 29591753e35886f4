// Starts the page, and shows why if it cannot start or later panics. It is a classic script in old syntax, so that
// it still runs in a browser that can run nothing else here.

/* global whyGpusFiles */
/* exported whyGpusBoot */
var whyGpusBoot = {
  /** The link that the page was opened with. A `srcdoc` frame carries it in its name. */
  link: location.hash || (window.name.charAt(0) === "#" ? window.name : ""),

  /** Sets the theme before the first paint, and says whether the static article is what the link opens on. */
  prepare: function () {
    var root = document.documentElement;
    var chosen = /[?&]theme=(dark|light)/.exec(whyGpusBoot.link);
    root.setAttribute("data-theme", chosen ? chosen[1] : matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.setAttribute("data-starting", /^#?(\?|$)/.test(whyGpusBoot.link) ? "article" : "elsewhere");
    // Words in a fallback font would rewrap when the page's own arrives, so they wait for it, though not for long.
    function show() {
      root.removeAttribute("data-awaiting-font");
    }
    root.setAttribute("data-awaiting-font", "");
    setTimeout(show, 1000);
    document.fonts.load("1em Inter").then(show, show);
  },

  /**
   * Replaces the static article with the running page, and keeps the block that is being read where it is.
   * @param {() => void} mount Adds the running page to the document.
   */
  replaceStaticArticle: function (mount) {
    function blocks() {
      return Array.from(document.querySelectorAll(".article > :is(p:not(.notice), h2, aside, details, .card)"));
    }
    var index = blocks().findIndex(function (block) {
      return block.getBoundingClientRect().bottom > 0;
    });
    var top = scrollY > 0 && index >= 0 ? blocks()[index].getBoundingClientRect().top : undefined;
    var article = document.querySelector(".static");
    if (article) article.remove();
    document.documentElement.removeAttribute("data-starting");
    mount();
    if (top !== undefined && blocks()[index]) scrollBy(0, blocks()[index].getBoundingClientRect().top - top);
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
    document.documentElement.removeAttribute("data-starting");
    find("#boot-failure pre").textContent = detail;
    find("#boot-failure [data-cause=" + cause + "]").hidden = false;
    find("#boot-failure").hidden = false;
    // An open dialog would cover the message, and a stopped page could not close it.
    var dialog = document.querySelector("dialog");
    if (dialog) dialog.remove();
  },

  /**
   * Starts the wasm.
   * @param {BindgenInit} [init] The one file passes this in. The site imports it from a script of its own.
   */
  start: function (init) {
    if (typeof WebAssembly === "undefined") {
      whyGpusBoot.fail("browser", "WebAssembly is missing.");
      return;
    }
    Promise.resolve()
      .then(function () {
        return whyGpusFiles.start(whyGpusBoot.link, init);
      })
      .catch(function (error) {
        var tooOld = error instanceof WebAssembly.CompileError && !/magic|end of|past end/.test(error.message);
        var lacks = error instanceof SyntaxError || error instanceof ReferenceError;
        whyGpusBoot.fail(tooOld || lacks ? "browser" : "load", String(error));
      });
  },
};

whyGpusBoot.prepare();
