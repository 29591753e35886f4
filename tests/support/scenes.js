// The states that the tests visit. Each figure has a `states.json` in its folder, with one list of query strings for
// each scene. The first is the scene's opening state, and the rest are the states that crowd its layout most.

import { readFileSync, readdirSync } from "node:fs";
import { root } from "./site.js";

const folders = readdirSync(`${root}src/figures`, { withFileTypes: true }).filter((entry) => entry.isDirectory() && entry.name !== "shared");

export const scenes = Object.fromEntries(folders.map(({ name }) => [name, JSON.parse(readFileSync(`${root}src/figures/${name}/states.json`, "utf8"))]));

/** A link to the opening state of every scene. */
export const openings = Object.entries(scenes).flatMap(([id, states]) => states.map(([keys]) => `${id}?${keys}`));
