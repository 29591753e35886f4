// Makes the page behave well inside an iframe: the presenter's slide keys still reach the host page, and a hidden
// iframe does no work. This script runs before the wasm, because a slide deck can send messages, and a presenter can
// press keys, before the wasm has started.

(() => {
  if (parent === window) return;

  const RUN = "why-gpus:run";
  /**
   * Whether the host is reveal.js, which sends `slide:start` to each iframe that it shows and accepts commands through
   * `postMessage`.
   */
  let hostIsReveal = false;
  let byMouse = false;

  /**
   * Notifies the wasm that the slide was left, or that another iframe started a run. See `src/page/frame.rs`.
   * @param {"left" | "rival"} what
   */
  const report = (what) => dispatchEvent(new Event(`why-gpus:${what}`));

  addEventListener("message", ({ source, data }) => {
    if (data === RUN) report("rival");
    if (source !== parent) return;
    hostIsReveal ||= data === "slide:start";
    if (data === "slide:stop") report("left");
  });

  // An iframe on a hidden slide still reports its document as visible, so its intersection with the viewport is
  // observed instead.
  new IntersectionObserver((entries) => {
    if (!entries[entries.length - 1].isIntersecting) report("left");
  }).observe(document.documentElement);

  /**
   * Tells `view` and every frame inside it, except this one, that a run has started. Frames of different origins cannot
   * share a Web Lock or a BroadcastChannel, but each can be reached from the top window.
   * @param {Window} view
   */
  function notifyOtherFrames(view) {
    if (view !== window) view.postMessage(RUN, "*");
    for (let index = 0; index < view.length; index++) notifyOtherFrames(view[index]);
  }
  addEventListener(RUN, () => notifyOtherFrames(top ?? parent));

  /** The host page's document, or null if the host is cross-origin. */
  function reachableHost() {
    try {
      return parent.document;
    } catch {
      return null;
    }
  }

  const isEmbed = () => document.querySelector("main.embed") !== null;

  /** @param {KeyboardEvent} event */
  function forwardSlideKey(event) {
    byMouse = false;
    const { key, code, keyCode } = event;
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if ((key !== "PageDown" && key !== "PageUp") || modified || !isEmbed()) return;
    // In the code editor, Page Up and Page Down should scroll the code.
    if (event.target instanceof HTMLTextAreaElement) return;
    // A focused slider or menu would otherwise change its value on these keys.
    if (event.target instanceof Element && event.target.matches("input, select")) event.preventDefault();
    parent.postMessage(JSON.stringify({ method: key === "PageDown" ? "next" : "prev" }), "*");
    parent.focus();
    const host = reachableHost();
    if (!host || host.querySelector(".reveal")) return;
    for (const type of ["keydown", "keyup"]) {
      const pass = () => host.body.dispatchEvent(new KeyboardEvent(type, { key, code, keyCode, bubbles: true, cancelable: true }));
      // The keyup is delayed, because a host that tracks which keys are down must see this key held for a moment.
      if (type === "keydown") pass();
      else setTimeout(pass, 50);
    }
  }
  addEventListener("keydown", forwardSlideKey, true);

  /**
   * Returns the focus to the host after a mouse interaction. A cross-origin host other than reveal.js receives keys
   * only while it has the focus.
   * @param {Event} event
   */
  function returnFocusToHost({ type, target }) {
    if (!byMouse || hostIsReveal || !isEmbed() || reachableHost() || !(target instanceof Element)) return;
    const inUse = type === "click" ? ".field, select, textarea, pre" : ".field, textarea";
    if (!target.closest(inUse)) setTimeout(() => document.querySelector("dialog[open]") || parent.focus());
  }
  addEventListener("pointerdown", ({ pointerType }) => (byMouse = pointerType === "mouse"), true);
  addEventListener("click", returnFocusToHost, true);
  addEventListener("change", returnFocusToHost, true);
})();
