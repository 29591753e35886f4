// Layout, charts and accessibility.

import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./support/fixtures.js";
import * as mocks from "./support/mocks.js";

/** In the page: whatever overflows it, and words of the card that overlap or leave the card. */
function layoutFaults(mayScrollDown) {
  const root = document.documentElement;
  const faults = [];
  if (root.scrollWidth > root.clientWidth) faults.push("scrolls sideways");
  if (!mayScrollDown && root.scrollHeight > root.clientHeight) faults.push("scrolls down");
  const card = document.querySelector(".card").getBoundingClientRect();
  const boxes = [...document.querySelectorAll(".answer, .line-label, .remark, figcaption, .controls > *, .notes > *")].map((element) => ({
    words: element.textContent,
    box: element.getBoundingClientRect(),
  }));
  for (const [index, { words, box }] of boxes.entries()) {
    if (box.left < card.left || box.right > card.right || box.bottom > card.bottom) faults.push(`outside: ${words}`);
    for (const other of boxes.slice(0, index)) {
      const shared = (from, to) => Math.min(box[to], other.box[to]) - Math.max(box[from], other.box[from]);
      if (shared("left", "right") > 1 && shared("top", "bottom") > 1) faults.push(`overlap: ${words} / ${other.words}`);
    }
  }
  return faults;
}

const views = [["#race", 360, 740], ["#race", 700, 900], ["#race", 1440, 900], ["#embed/race", 960, 540], ["#embed/race", 800, 600], ["#embed/race", 3840, 2160]];

for (const [machine, mock] of [["a GPU", null], ["no GPU", mocks.noAdapter]]) {
  test(`the scene fits every view, before and after a run with ${machine}`, async ({ page, visit, race }) => {
    const expectToFit = async (keys) => {
      for (const [link, width, height] of views) {
        await page.setViewportSize({ width, height });
        await page.evaluate((hash) => (location.hash = hash), `${link}?${keys}`);
        await expect(page.locator(link === "#race" ? "main.article" : "main.embed")).toBeVisible();
        await expect.poll(() => page.evaluate(layoutFaults, link === "#race"), { message: `${link} at ${width}` }).toEqual([]);
      }
    };
    if (mock) await page.addInitScript(mock);
    await visit();
    await expectToFit(mock ? "op=attention" : "guess=500");
    await page.setViewportSize({ width: 960, height: 540 });
    await visit("#embed/race?size=96");
    await race.run();
    await expectToFit("size=96");
  });
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ page, visit, race }) => {
    const violations = async () => {
      const { violations } = await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]).analyze();
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    };
    await page.emulateMedia({ colorScheme });
    await visit("#race?size=32&guess=100");
    expect(await violations()).toEqual([]);
    for (const note of ["Estimated at f32 peak", "How fair is this?"]) {
      await page.getByRole("button", { name: note }).click();
      await expect(page.getByRole("dialog")).toBeVisible();
      expect(await violations()).toEqual([]);
      await page.keyboard.press("Escape");
      await expect(page.getByRole("button", { name: note })).toBeFocused();
    }
    await race.run();
    expect(await violations()).toEqual([]);
  });
}

/** In the page: the canvas's pixels for each CSS pixel, and how many have exactly the GPU's colour. */
function canvasFacts() {
  const canvas = document.querySelector("canvas");
  const colour = getComputedStyle(canvas).getPropertyValue("--gpu").trim();
  const rgba = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)).concat(255);
  const [wanted] = new Uint32Array(Uint8Array.from(rgba).buffer);
  const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
  return { density: canvas.width / canvas.getBoundingClientRect().width, inked: pixels.filter((pixel) => pixel === wanted).length };
}

for (const [deviceScaleFactor, density] of [[1, 2], [1.25, 2.5], [2, 2], [3, 3]]) {
  test.describe(() => {
    test.use({ deviceScaleFactor });

    test(`the chart is sharp at a pixel ratio of ${deviceScaleFactor}, through a resize and a new theme`, async ({ page, visit }) => {
      const expectSharp = async () => {
        await expect.poll(async () => (await page.evaluate(canvasFacts)).density).toBeCloseTo(density, 1);
        await expect.poll(async () => (await page.evaluate(canvasFacts)).inked).toBeGreaterThan(300);
      };
      await visit();
      await expectSharp();
      await page.setViewportSize({ width: 700, height: 700 });
      await page.emulateMedia({ colorScheme: "dark" });
      await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
      await expectSharp();
    });
  });
}

test("the chart gives its numbers to a pointer and to the keyboard", async ({ page, visit }) => {
  await visit("#embed/race");
  const [chart, tooltip] = [page.getByRole("img"), page.locator(".tooltip")];
  await chart.hover({ position: { x: (await chart.boundingBox()).width - 10, y: 100 } });
  await expect(tooltip).toHaveText(/^Size 8,192Xeon Gold 6426Y: 2.6\sTFLOP\/s, 430\sms \(estimated\)H100: 67/);
  await page.mouse.move(0, 0);
  await expect(tooltip).toHaveCount(0);
  await chart.press("ArrowRight");
  await chart.press("ArrowRight");
  await expect(tooltip).toContainText("Size 32");
});
