// The states that the tests visit. Each figure lists its own in `states.json` in its folder: one list of link keys for
// each scene, with the scene as it opens first, and then the states that crowd it most.

import { readFileSync, readdirSync } from "node:fs";
import { root } from "./site.js";

const folders = readdirSync(`${root}src/figures`, { withFileTypes: true }).filter((entry) => entry.isDirectory() && entry.name !== "shared");

export const scenes = Object.fromEntries(folders.map(({ name }) => [name, JSON.parse(readFileSync(`${root}src/figures/${name}/states.json`, "utf8"))]));

/** A link to every scene as it opens. */
export const openings = Object.entries(scenes).flatMap(([id, states]) => states.map(([keys]) => `${id}?${keys}`));
