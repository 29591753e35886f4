// A page that cannot start, and the article as plain HTML.

import { readFileSync } from "node:fs";
import { expect, settled, test } from "./support/fixtures.js";
import { violations } from "./support/layout.js";
import { openings } from "./support/scenes.js";
import { SITE, root } from "./support/site.js";

test.use({ expectedErrors: /Failed to load resource|unreachable|instantiateStreaming/ });

const failures = [
  ["a content file that is missing from both folders", "**/ui.json", (route) => route.fulfill({ status: 404 }), /could not be loaded.*content\/ui.json/s],
  ["wasm that does not arrive", "**/*.wasm", (route) => route.abort(), /could not be loaded/],
  ["a web page in place of the wasm", "**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Sign in" }), /could not be loaded/],
  ["glue that does not arrive", "**/why-gpus-*.js", (route) => route.abort(), /could not be loaded/],
];
for (const [name, pattern, answer, message] of failures) {
  test(`${name} shows a message, above the article's words`, async ({ page, visit }) => {
    await page.route(pattern, answer);
    await visit();
    await expect(page.getByRole("alert")).toHaveText(message, { useInnerText: true });
    await expect(page.getByText("Which wins?")).toBeVisible();
  });
}

test("a panic shows a message", async ({ page, visit, race }) => {
  // wgpu unwraps this call.
  await page.addInitScript(() => {
    GPUDevice.prototype.createBuffer = () => {
      throw new RangeError("no buffers today");
    };
  });
  await visit();
  await race.start();
  await expect(page.getByRole("alert")).toHaveText(/It hit a bug.*no buffers today/s, { useInnerText: true });
});

/** The words of each block of the article that is not a figure. */
const prose = (page) => page.locator(".article > :is(p, h2, aside, details, .listings)").allTextContents();

test("with JavaScript off, the whole prose shows, with its numbers and a text for each figure", async ({ page, visit, browser, origin }) => {
  await visit();
  const still = await (await browser.newContext({ javaScriptEnabled: false })).newPage();
  await still.goto(origin + SITE);
  const squeezed = (texts) => texts.map((text) => text.replace(/\s/g, ""));
  expect(squeezed(await prose(still))).toEqual(squeezed(await prose(page)));
  await expect(still.getByText("On big matrices, the GPU runs at")).toContainText("26×");
  const figures = new Set(openings.map((link) => link.split("?")[0])).size;
  await expect(still.locator(".card:visible")).toHaveText(Array(figures).fill(/\?This figure .{60}/));
  await expect(still.locator("meta[name=description]")).toHaveAttribute("content", /^AI runs on chips/);
  const preview = await still.locator("meta[property='og:image']").getAttribute("content");
  expect((await still.request.get(origin + SITE + preview)).headers()["content-type"]).toBe("image/jpeg");
  await still.context().close();
});

test("a browser with no WebAssembly is told so, and gets the article", async ({ page, visit }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await visit("#flops");
  await expect(page.getByRole("alert")).toHaveText(/too old to run it/, { useInnerText: true });
  await expect(page.getByText("This figure splits the arithmetic")).toBeVisible();
  expect(await violations(page)).toEqual([]);
});

for (const [width, height] of [[1440, 900], [360, 740]]) {
  test(`at ${width}, the running page takes over from the static article with no line moved, wherever the reader is`, async ({ page, visit }) => {
    await page.setViewportSize({ width, height });
    const { promise: released, resolve: release } = withResolvers();
    await page.route("**/why-gpus-*.wasm", (route) => released.then(() => route.continue()));
    const loaded = visit();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Why GPUs?");
    await settled(page);
    const heights = () => page.$$eval(".article > :is(header, p, h2, aside, details)", (all) => all.map((block) => block.offsetHeight));
    const reading = page.getByRole("heading", { name: "Memory is the hidden limit" });
    await reading.evaluate((heading) => scrollBy(0, heading.getBoundingClientRect().top - 100));
    const [before, { y }] = [await heights(), await reading.boundingBox()];
    release();
    await loaded;
    await expect(page.locator("[data-figure=loading] .scene")).toBeAttached();
    await settled(page);
    expect(await heights()).toEqual(before);
    // A page scrolls by whole pixels, and blocks have fractional heights.
    expect(Math.abs((await reading.boundingBox()).y - y)).toBeLessThan(1.5);
  });
}

function withResolvers() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}

test("every script and wasm file has a hash in its name", async ({ page, visit, race }) => {
  const names = [];
  page.on("request", (request) => /\.(js|wasm)$/.test(request.url()) && names.push(request.url().split("/").pop()));
  await visit("#embed/race?size=16");
  await race.run();
  expect(names.length).toBeGreaterThan(3);
  expect(names.filter((name) => !/-[0-9a-f]{16}\./.test(name))).toEqual([]);
  expect(readFileSync(`${root}target/site/index.html`, "utf8")).not.toContain("data-trunk");
});
