// The ladder: its rungs, their animations and sources, and the reader's own kernel.

import { readFileSync } from "node:fs";
import { expect, settled, test } from "./support/fixtures.js";
import { layoutFaults, violations } from "./support/layout.js";
import { exposeDevices, noWebGpu, spoilGpuResults } from "./support/mocks.js";

const shader = (name) => readFileSync(new URL(`../crates/kernels/src/gpu/shaders/ladder/${name}.wgsl`, import.meta.url), "utf8");
const COALESCED = shader("coalesced");
const CPU = ["cpu-naive", "loop-order", "cache-blocks", "simd", "all-cores"];
const GPU = ["gpu-naive", "coalesced", "workgroup-tiles", "register-tiles"];
const rates = (figure, rungs) => Promise.all(rungs.map((rung) => figure.value(`${rung}-gflops`)));
const editor = (figure) => figure.card.getByRole("textbox", { name: "Your kernel, in WGSL" });

test("before a run the bars say whose they are, and a rung shows its idea and its source", async ({ page, open }) => {
  const figure = await open("#embed/ladder");
  await expect(figure.card).toContainText(/recorded on two Xeon cores.*published for an RTX A6000/);
  await expect(figure.card.locator("output")).toHaveCount(0);
  await figure.card.getByRole("button", { name: "Naive" }).first().click();
  await expect(figure.card.locator(".stats")).toContainText(/640 trips.*512 steps of 512/);
  await figure.press("Cache blocks");
  await expect(figure.card.locator(".stats")).toContainText(/^48 trips/);
  await figure.press("Reset");
  await figure.press("Step");
  await expect(figure.card.locator(".stats")).toContainText(/^2 trips.*1 steps of 512/);
  await figure.press("Source");
  await expect(figure.card.locator(".source")).toContainText("const TILE: usize = 3;");
  await figure.press("Register tiles");
  await figure.press("Edit it");
  await expect(page.getByRole("tab", { name: "Your kernel", selected: true })).toBeVisible();
  await expect(editor(figure)).toHaveValue(shader("register_tiles"));
});

test("a run measures every rung that the device has, and the reader's kernel joins them only while it is right", async ({ page, open }) => {
  await page.setViewportSize({ width: 960, height: 540 });
  const figure = await open("#embed/ladder?size=64&rung=f16");
  await figure.run();
  const [cpu, gpu] = [await rates(figure, CPU), await rates(figure, GPU)];
  for (const rate of [...cpu, ...gpu]) expect(rate).toBeGreaterThan(0);
  // On a software adapter the first rung can be the fastest, and then no gain is claimed.
  for (const [name, side] of Object.entries({ "cpu-gain": cpu, "gpu-gain": gpu })) {
    const gain = Math.max(...side) / side[0];
    await (gain > 1 ? figure.expectValues({ [name]: gain }) : expect(figure.output(name)).toHaveCount(0));
  }
  await expect(figure.card).toContainText(/Software GPU\s?yours, at size 64.*f16\s*not offered here/);
  await expect(figure.readout).toHaveText("This browser and GPU do not offer f16.");
  await settled(page);
  expect(await figure.card.evaluate(layoutFaults)).toEqual([]);

  await page.getByRole("tab", { name: "Your kernel" }).click();
  const attempt = async (from, to) => {
    await editor(figure).fill(COALESCED.replace(from, to));
    await figure.run();
  };
  await attempt("= 16u", "= 8u");
  expect(await figure.value("own-gflops")).toBeGreaterThan(0);
  await expect(figure.card.locator(".rung.own b")).toHaveText(/\d/);

  await attempt("= sum;", "= sum + select(0.0, 0.01, row == 37u && col == 21u);");
  await expect(figure.answer).toContainText("wrong, so it gets no speed");
  await expect(figure.caption).toContainText("At size 64, row 37, column 21 is");
  await expect(figure.output("own-gflops")).toHaveCount(0);
  await expect(figure.card.locator(".rung.own b")).toHaveText("–");

  await attempt("sum = 0.0", "sum = zero");
  const line = COALESCED.split("\n").findIndex((line) => line.includes("sum = 0.0")) + 1;
  await expect(figure.caption).toContainText(new RegExp(`Line ${line}: .*zero`));
  await expect(figure.card.locator(`.source pre > :nth-child(${line})`)).toHaveAttribute("data-fault", /zero/);
  expect(await violations(page)).toEqual([]);
  await attempt("k++", "k *= 2u");
  await expect(figure.caption).toContainText(`Line ${line + 1}: this loop was still going`);
  await attempt("@group", "enable f16; @group");
  await expect(figure.answer).toContainText("needs f16");
  await attempt("fn main", "fn other");
  await expect(figure.caption).toContainText(/main/);
});

test("a kernel from a link waits for Run, and a lost device loses no text", async ({ page, open }) => {
  await page.addInitScript(exposeDevices);
  const source = `// <b>x</b> & 100% “mine” + #1\n${COALESCED}`;
  const figure = await open(`#embed/ladder?tab=own&${new URLSearchParams({ wgsl: source.replaceAll("\n", "\r\n") })}`);
  await expect(editor(figure)).toHaveValue(source);
  await expect(figure.caption).toContainText("runs only if you press Run");
  expect(await page.evaluate(() => window.devices.length)).toBe(0);

  await page.evaluate(() => {
    const { createBindGroup } = GPUDevice.prototype;
    GPUDevice.prototype.createBindGroup = function (descriptor) {
      if (window.devices.length === 1 && descriptor.entries.length > 1) this.destroy();
      return createBindGroup.call(this, descriptor);
    };
  });
  await figure.run();
  await expect(figure.caption).toContainText("The GPU was lost at size 64");
  await expect(editor(figure)).toHaveValue(source);
  await figure.start();
  await expect(figure.answer).toContainText("Your kernel is right", { timeout: 60_000 });
});

test("every edit is kept, through other texts, other links and a reload", async ({ page, open }) => {
  const figure = await open("#embed/ladder?tab=own");
  const draft = (number) => figure.card.getByRole("combobox").selectOption(String(number - 1));
  await editor(figure).press("Control+Home");
  await editor(figure).pressSequentially("// first\n");
  await expect(editor(figure)).toHaveValue(`// first\n${COALESCED}`);
  await figure.choose("Text in the editor", "Rung: Naive");
  await editor(figure).press("Control+z");
  await expect(editor(figure)).toHaveValue(shader("naive"));
  await editor(figure).fill("");
  await expect(editor(figure)).toHaveValue("");
  await editor(figure).pressSequentially(" second ");
  await expect(page).toHaveURL(/wgsl=\+second\+/);
  await page.reload();
  await expect(editor(figure)).toHaveValue(" second ");
  await open("#embed/ladder?tab=own&wgsl=third");
  await draft(1);
  await expect(editor(figure)).toHaveValue(`// first\n${COALESCED}`);
  for (const [number, text] of [[2, " second "], [3, "third"]]) {
    await draft(number);
    await expect(editor(figure)).toHaveValue(text);
  }
  await draft(1);
  await editor(figure).fill("  x");
  await editor(figure).pressSequentially("\ny");
  await expect(editor(figure)).toHaveValue("  x\n  y");
  await draft(1);
  await expect(editor(figure)).toHaveValue(`// first\n${COALESCED}`);
});

test("a rung with a wrong result gets no speed, and does not hold up the rest", async ({ page, open }) => {
  await page.addInitScript(spoilGpuResults);
  await page.addInitScript(() => (window.spoil = 1e9));
  const figure = await open("#embed/ladder?size=64");
  await figure.run();
  await expect(figure.readout).toContainText("Coalesced gets no speed");
  await expect(figure.card.locator(".rungs.gpu output")).toHaveCount(0);
  await expect(figure.answer).toHaveText(/^Better code alone makes the CPU [\d.]+× faster.$/);
});

test("without a GPU the editor says so, and keeps its text", async ({ page, open }) => {
  await page.addInitScript(noWebGpu);
  const figure = await open("#embed/ladder?tab=own");
  await figure.run();
  await expect(figure.messages).toContainText("WebGPU");
  await expect(editor(figure)).toHaveValue(COALESCED);
});
