// The article as a whole: its opening, its contents, its glossary, and figures that start as they come near.

import { expect, settled, test } from "./support/fixtures.js";
import { violations } from "./support/layout.js";

/** In the page: scrolls to its end, half a screen at a time. */
async function readThrough() {
  for (let before = -1; scrollY > before; scrollBy(0, innerHeight / 2)) {
    before = scrollY;
    // A reader is slower than the downloads of the figures ahead.
    do await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    while (document.querySelector("[aria-busy]"));
  }
}

/** Before the page: adds up its layout shifts, and counts the frames and timers that it asks for and that are still due. */
function watchWork() {
  Object.assign(window, { shifted: 0, asked: 0, due: new Set(), unwatchedFrame: requestAnimationFrame.bind(window) });
  new PerformanceObserver((list) => list.getEntries().forEach(({ value }) => (window.shifted += value))).observe({ type: "layout-shift" });
  for (const name of ["requestAnimationFrame", "setTimeout", "setInterval"]) {
    const ask = window[name].bind(window);
    window[name] = (callback, ...rest) => {
      const id = ask((...parts) => (name === "setInterval" || window.due.delete(`${name} ${id}`), callback(...parts)), ...rest);
      window.due.add(`${name} ${id}`);
      window.asked++;
      return id;
    };
  }
  const clear = clearTimeout.bind(window);
  window.clearTimeout = (id) => (window.due.delete(`setTimeout ${id}`), clear(id));
}

for (const [width, height, colorScheme] of [[1440, 900, "light"], [360, 740, "dark"]]) {
  test(`at ${width}, the opening shows before the wasm, an edit then takes its place, nothing shifts, axe finds nothing, and the page then rests`, async ({ page, visit }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ colorScheme });
    await page.addInitScript(watchWork);
    await page.route("**/content/article.json", async (route) => route.fulfill({ body: (await (await route.fetch()).text()).replace("You own one", "You <own> one") }));
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route("**/*.wasm", (route) => released.then(() => route.continue()));
    const loaded = visit();
    const places = () => Promise.all([page.locator(".summary"), page.getByText("Which wins?")].map((words) => words.boundingBox()));
    await expect(page.locator(".summary")).toContainText("You own one");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Why GPUs?");
    await settled(page);
    const early = await places();
    release();
    await loaded;
    await settled(page);
    await expect(page.locator(".summary")).toContainText("You <own> one");
    expect(await places()).toEqual(early);

    expect(await page.locator(".scene").count()).toBeLessThan(3);
    await page.evaluate(readThrough);
    await expect(page.locator(".scene")).toHaveCount(await page.evaluate(() => whyGpus.figures.length));
    expect(await page.evaluate(() => window.shifted)).toBeLessThan(0.001);
    await expect.poll(() => page.evaluate(() => [...window.due, ...document.getAnimations()])).toEqual([]);
    const asked = await page.evaluate(() => window.asked);
    await page.evaluate(async () => {
      for (let frame = 0; frame < 20; frame++) await new Promise(window.unwatchedFrame);
    });
    expect(await page.evaluate(() => [window.asked, document.getAnimations().length, document.documentElement.scrollWidth])).toEqual([asked, 0, width]);
    for (const list of ["Glossary", "Sources"]) await page.locator("footer summary", { hasText: list }).click();
    expect(await violations(page)).toEqual([]);
  });
}

test("the main path has under 2,500 words of prose, and every term in the glossary is met", async ({ page, visit }) => {
  await visit();
  const prose = await page.locator(".article > :is(p, h2, aside):has(~ .onward)").allTextContents();
  expect(prose.length).toBeGreaterThan(30);
  expect(prose.join(" ").split(/\s+/).length).toBeLessThan(2500);
  const unmet = await page.$$eval(".meaning", (all) => all.map(({ id }) => id).filter((id) => !document.querySelector(`[popovertarget=${id}]`)));
  expect(unmet).toEqual([]);
});

test("a term gives its meaning beside itself, to a tap or a key", async ({ page, visit }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await visit();
  const [term, meaning] = [page.getByRole("button", { name: "lanes" }).first(), page.getByRole("note")];
  await term.click();
  await expect(meaning).toContainText("GPU makers advertise lanes as cores");
  await expect(meaning).toBeInViewport({ ratio: 1 });
  expect(Math.abs((await meaning.boundingBox()).y - (await term.boundingBox()).y)).toBeLessThan(50);
  await page.keyboard.press("Escape");
  await expect(meaning).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(meaning).toBeVisible();
});

// The second is a window of 1,280 x 900 at 200% zoom.
for (const [width, height] of [[1440, 900], [640, 450]]) {
  test(`at ${width}, the contents lead to a section and follow the scroll`, async ({ page, visit }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ forcedColors: "active" });
    await visit("#loading");
    const contents = page.getByRole("navigation", { name: "Contents" });
    await expect(contents.locator("[aria-current]")).toHaveText("Memory is the hidden limit");
    if (width < 1400) await contents.getByRole("button", { name: /^Contents/ }).click();
    await contents.getByRole("button", { name: "What the speed takes" }).press("Enter");
    const heading = page.getByRole("heading", { name: "What the speed takes" });
    await expect(heading).toBeFocused();
    await expect(page.locator("[data-figure=ladder] .scene")).toBeAttached();
    await settled(page);
    expect(Math.round((await heading.boundingBox()).y / 4)).toBe(width < 1400 ? 13 : 3);
    await expect(contents.locator("[aria-current]")).toHaveText("What the speed takes");
    await page.evaluate(readThrough);
    await expect(contents.locator("[aria-current]")).toHaveText("Glossary and sources");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  });
}

test("the first screen's button starts the race", async ({ page, visit, race }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await visit();
  await page.getByRole("button", { name: "Race my machine" }).click();
  await expect(race.stopButton).toBeFocused();
  await expect(race.answer).toBeInViewport();
  await race.firstPoints();
});
