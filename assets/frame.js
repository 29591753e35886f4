// Manners in somebody else's page. The host keeps its clicker, and a frame that is not shown does no work.
// This runs before the wasm, because a deck can speak, and a presenter can click, before that has started.

(() => {
  if (parent === window) return;

  const RUN = "why-gpus:run";
  /** reveal.js greets every frame that it shows, and takes orders by message. */
  let hostIsReveal = false;
  let byMouse = false;

  /**
   * Tells the wasm. See `src/page/frame.rs`.
   * @param {"left" | "rival"} what
   */
  const report = (what) => dispatchEvent(new Event(`why-gpus:${what}`));

  addEventListener("message", ({ source, data }) => {
    if (data === RUN) report("rival");
    if (source !== parent) return;
    hostIsReveal ||= data === "slide:start";
    if (data === "slide:stop") report("left");
  });

  // A hidden slide still calls its document visible.
  new IntersectionObserver((entries) => {
    if (!entries[entries.length - 1].isIntersecting) report("left");
  }).observe(document.documentElement);

  /**
   * Frames of other origins share no lock and no channel, but each can be reached from the top.
   * @param {Window} view
   */
  function warnOthers(view) {
    if (view !== window) view.postMessage(RUN, "*");
    for (let index = 0; index < view.length; index++) warnOthers(view[index]);
  }
  addEventListener(RUN, () => warnOthers(top ?? parent));

  /** The host's document, if it has this frame's origin. */
  function reachableHost() {
    try {
      return parent.document;
    } catch {
      return null;
    }
  }

  const isEmbed = () => document.querySelector("main.embed") !== null;

  /** @param {KeyboardEvent} event */
  function turnSlide(event) {
    byMouse = false;
    const { key, code, keyCode } = event;
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if ((key !== "PageDown" && key !== "PageUp") || modified || !isEmbed()) return;
    // Somebody who is editing code means to move through that.
    if (event.target instanceof HTMLTextAreaElement) return;
    // A slider or a menu would take these keys for itself.
    if (event.target instanceof Element && event.target.matches("input, select")) event.preventDefault();
    parent.postMessage(JSON.stringify({ method: key === "PageDown" ? "next" : "prev" }), "*");
    parent.focus();
    const host = reachableHost();
    if (!host || host.querySelector(".reveal")) return;
    for (const type of ["keydown", "keyup"]) {
      const pass = () => host.body.dispatchEvent(new KeyboardEvent(type, { key, code, keyCode, bubbles: true, cancelable: true }));
      // A host that watches which keys are down must see this one held for a moment.
      if (type === "keydown") pass();
      else setTimeout(pass, 50);
    }
  }
  addEventListener("keydown", turnSlide, true);

  /**
   * Any other host can only hear a key while it has the focus, so the mouse gives that straight back.
   * @param {Event} event
   */
  function handBack({ type, target }) {
    if (!byMouse || hostIsReveal || !isEmbed() || reachableHost() || !(target instanceof Element)) return;
    const inUse = type === "click" ? ".field, select, textarea, pre" : ".field, textarea";
    if (!target.closest(inUse)) setTimeout(() => document.querySelector("dialog[open]") || parent.focus());
  }
  addEventListener("pointerdown", ({ pointerType }) => (byMouse = pointerType === "mouse"), true);
  addEventListener("click", handBack, true);
  addEventListener("change", handBack, true);
})();
