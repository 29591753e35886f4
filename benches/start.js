// What a reader downloads before Run, for the first screen and for each embed, and how soon they see its title and its first figure.

import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { scenes } from "../tests/support/scenes.js";
import { root, serve } from "../tests/support/site.js";
import { DESKTOP, median } from "./site.js";

/** Bytes a second, and milliseconds there and back. */
const NETWORKS = { loopback: [-1, 0], "10 Mbit/s": [1.25e6, 40] };

/** Before the page: notes when each of these first appears. */
function noteArrivals(selectors) {
  window.arrivals = [];
  const look = () => selectors.forEach((selector, index) => document.querySelector(selector) && (window.arrivals[index] ??= performance.now()));
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
}

/** The site with a gzipped twin of each file, which the server then sends as a web host would. */
function zippedCopy() {
  const folder = "target/zipped";
  rmSync(root + folder, { recursive: true, force: true });
  cpSync(`${root}target/site`, root + folder, { recursive: true });
  for (const name of readdirSync(root + folder, { recursive: true }).filter((name) => /\.(html|js|json|wasm)$/.test(name))) {
    writeFileSync(`${root}${folder}/${name}.gz`, gzipSync(readFileSync(`${root}${folder}/${name}`)));
  }
  return folder;
}

/** The gzipped KB of everything that `link` downloads before Run, by kind of file. */
async function download(page, address, link) {
  const bodies = new Map();
  page.on("response", (response) => response.status() === 200 && bodies.set(response.url(), response.body()));
  await page.goto(address + link, { waitUntil: "networkidle" });
  await page.waitForSelector(".scene");
  const kinds = {};
  for (const [url, body] of bodies) {
    const kind = url.includes("/chunks/") ? "chunks" : (/\.(\w+)$/.exec(url)?.[1] ?? "html");
    kinds[kind] = (kinds[kind] ?? 0) + gzipSync(await body, { level: 9 }).length / 1e3;
  }
  const total = Object.values(kinds).reduce((a, b) => a + b);
  const parts = Object.entries(kinds).map(([kind, size]) => `${kind} ${size.toFixed(0)}`);
  console.log(`  ${link || "The first screen"}: ${total.toFixed(0)} KB gzipped in ${bodies.size} files (${parts.join(", ")})`);
  return total;
}

async function arrivals(page, address, [downloadThroughput, latency]) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", { offline: false, downloadThroughput, uploadThroughput: -1, latency });
  await page.addInitScript(noteArrivals, ["h1", ".scene"]);
  await page.goto(address);
  await page.waitForSelector(".scene");
  return page.evaluate(() => window.arrivals);
}

export async function start(browser) {
  const server = await serve({ "/zipped/": zippedCopy() });
  const fresh = async (use, ...rest) => {
    const page = await browser.newPage({ viewport: DESKTOP });
    return use(page, `${server.origin}/zipped/`, ...rest).finally(() => page.close());
  };
  console.log("\nStart-up");
  const sizes = [];
  for (const link of ["", ...Object.keys(scenes).map((id) => `#embed/${id}`)]) sizes.push(await fresh(download, link));
  for (const [name, network] of Object.entries(NETWORKS)) {
    const visits = [];
    for (let visit = 0; visit < 5; visit++) visits.push(await fresh(arrivals, network));
    const [title, figure] = [0, 1].map((index) => median(visits.map((times) => times[index])).toFixed(0));
    console.log(`  Over ${name}: the title after ${title} ms, and the race after ${figure} ms`);
  }
  server.close();
  return [{ what: "the largest download before Run, gzipped", value: Math.max(...sizes), unit: " KB", most: 600 }];
}
