// Layout and accessibility checks of a card that need no screenshot.

import axe from "axe-core";

/**
 * Runs in the page. Lists layout faults: page overflow, non-finite numbers, and text of `card` that overlaps other
 * text, extends outside the card, or is too small.
 */
export function layoutFaults(card, { leastType = 8 } = {}) {
  const root = document.documentElement;
  const faults = [];
  if (root.scrollWidth > root.clientWidth) faults.push("scrolls sideways");
  const isSlide = card.closest(".embed, .deck") && innerWidth > innerHeight;
  if (isSlide && root.scrollHeight > root.clientHeight) faults.push("scrolls down");
  if (/NaN|\binf\b|Infinity/.test(card.innerText)) faults.push("a number is not finite");
  const edge = card.getBoundingClientRect();
  const parts = ".answer, .line-label, .remark, figcaption, .controls > *, .notes > *, .stat, .bar, .tile-number, .ledger, svg text[transform$='rotate(0)']";
  const boxes = [...card.querySelectorAll(parts)]
    .filter((element) => element.checkVisibility() && (element.textContent || !element.closest("svg")))
    .map((element) => ({ words: element.textContent, box: element.getBoundingClientRect(), drawn: element.closest("svg") }));
  for (const [index, { words, box, drawn }] of boxes.entries()) {
    if (box.left < edge.left || box.right > edge.right || box.bottom > edge.bottom) faults.push(`outside: ${words}`);
    if (drawn && box.height < leastType) faults.push(`too small: ${words}`);
    for (const other of boxes.slice(0, index)) {
      const shared = (from, to) => Math.min(box[to], other.box[to]) - Math.max(box[from], other.box[from]);
      // The bounding box of SVG text is taller than its letters, so some overlap is allowed.
      const slack = drawn || other.drawn ? 0.3 * Math.min(box.height, other.box.height) : 1;
      if (shared("left", "right") > 1 && shared("top", "bottom") > slack) faults.push(`overlap: ${words} / ${other.words}`);
    }
  }
  return faults;
}

/** The WCAG 2.2 AA violations that axe finds. */
export async function violations(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const found = await window.axe.run({ runOnly, resultTypes: ["violations"] });
    return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });
}
