// Edited content, broken content, and a page that cannot start.

import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.js";
import { root } from "./support/site.js";

test.use({ expectedErrors: /Failed to load resource|unreachable|instantiateStreaming/ });

function edit(page, file, change) {
  return page.route(`**/content/${file}`, async (route) => route.fulfill({ body: change(await (await route.fetch()).text()) }));
}

test("a teacher's edits to the built site show, with every number that follows from them", async ({ page, visit, race }) => {
  await edit(page, "hardware.json", (text) => `\ufeff${text.replace("66.9", "133.8").replace("31250", "19999").replaceAll("\n", "\r\n")}`);
  await edit(page, "article.json", (text) => text.replace("Reading the race", "Das <b>Rennen</b> lesen"));
  await visit();
  await expect(race.answer).toContainText("52× faster");
  await expect(page.getByText("On big matrices, the GPU runs at")).toContainText(/133.8\sTFLOP\/s.*52×/);
  await expect(page.getByRole("heading", { name: "Das <b>Rennen</b> lesen" })).toBeVisible();
  await page.getByRole("button", { name: "Estimated at f32 peak" }).click();
  await expect(page.getByRole("dialog")).toContainText("$19,999");
});

test("a broken content file is named, with the place and the cause", async ({ page, visit }) => {
  await edit(page, "hardware.json", (text) => text.replace("2.56", '"fast"'));
  await visit();
  await expect(page.getByRole("alert")).toContainText(
    /content\/hardware.json, at devices\[0\].fp32_tflops.value \(line 8, column \d+\): invalid type: string "fast"/,
  );
});

const failures = [
  ["a missing content file", "**/ui.json", (route) => route.fulfill({ status: 404 }), /could not be loaded.*content\/ui.json: the server answered 404/s],
  ["wasm that does not arrive", "**/*.wasm", (route) => route.abort(), /could not be loaded/],
  ["a web page in place of the wasm", "**/*.wasm", (route) => route.fulfill({ contentType: "text/html", body: "<p>Sign in" }), /could not be loaded/],
  ["glue that does not arrive", "**/why-gpus.js", (route) => route.abort(), /could not be loaded/],
];
for (const [name, pattern, answer, message] of failures) {
  test(`${name} shows a message`, async ({ page, visit }) => {
    await page.route(pattern, answer);
    await visit();
    await expect(page.getByRole("alert")).toHaveText(message, { useInnerText: true });
  });
}

test("a browser with no WebAssembly is told so", async ({ page, visit }) => {
  await page.addInitScript(() => delete window.WebAssembly);
  await visit();
  await expect(page.getByRole("alert")).toHaveText(/too old to run it/, { useInnerText: true });
});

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

test("a content folder that was edited for the first release still opens, and gains the new figures", async ({ page, visit, open }) => {
  await page.route("**/content/*.json", (route) => {
    const file = `${root}tests/fixtures/content-version-1/${route.request().url().split("/").pop()}`;
    if (!existsSync(file)) return route.fulfill({ status: 404 });
    return route.fulfill({ body: readFileSync(file, "utf8").replace("Reading the race", "Our race").replace("66.9", "133.8") });
  });
  await visit();
  await expect(page.getByRole("heading", { name: "Our race" })).toBeVisible();
  await expect(page.locator(".answer")).toHaveText([/52× faster/]);
  const peak = await open("#embed/architecture?tab=peak&step=lanes");
  await peak.expectValues({ "gpu-lead": 133.8 / 2.56 });
});

test("a GPU and a milestone are added by editing JSON alone", async ({ page, open }) => {
  const add = (file, list, copied, changes) =>
    edit(page, file, (text) => {
      const json = JSON.parse(text);
      json[list].push({ ...json[list].find(({ id }) => id === copied), ...changes });
      return JSON.stringify(json);
    });
  await add("hardware.json", "devices", "rtx-4090", { id: "lab", name: "Lab GPU", bandwidth_gb_s: { value: 500 } });
  await add("milestones.json", "milestones", "alexnet", { id: "ours", name: "Our run", year: 2019, why: "We trained it." });
  await expect((await open("#embed/architecture?gpu=lab")).drawing).toContainText(/GPU · Lab GPU.*500\sGB\/s/);
  await expect((await open("#embed/race?gpu=lab")).answer).toContainText("Lab GPU");
  const loading = await open("#embed/loading?device=lab");
  await loading.expectValues({ "pass-seconds": (await loading.value("weight-bytes")) / 500e9 }, 0.03);
  await expect((await open("#embed/timeline?milestone=ours")).card).toContainText(/Our run, 2019. We trained it/);
});
