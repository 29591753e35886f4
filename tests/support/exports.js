// Synthetic results for a class. Each machine is a modified copy of one real export.

import { readFileSync } from "node:fs";
import { root } from "./site.js";

export const FIXTURES = `${root}tests/fixtures/results-version-1/`;

export const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });

/** The export of a machine whose GPU is `lead` times as fast as the fixture's. */
export function machine(name, lead, changes = {}) {
  const report = JSON.parse(readFileSync(`${FIXTURES}export.json`, "utf8"));
  for (const point of report.measurements.filter(({ series }) => series !== "cpu")) point.samples = point.samples.map((seconds) => seconds / lead);
  return JSON.stringify({ ...report, name, adapter: "test card", adapter_kind: "hardware", ...changes });
}

export const classOf = (count) => Array.from({ length: count }, (_, place) => file(`${place}.json`, machine(`PC ${place}`, 20 + place)));
