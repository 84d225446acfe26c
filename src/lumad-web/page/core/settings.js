// The sign's settings, as sections of keys.
import {request} from "./api.js";
import {emit, on} from "./bus.js";
import {oneAtATime} from "./tasks.js";
import {folderOf} from "./words.js";

/** @type {Settings} */
export const settings = {loaded: false, writable: false, playlist: "main", sections: []};

let saves = 0;

/** @param {Partial<Settings>} reply */
function take(reply) {
  Object.assign(settings, {loaded: true, error: undefined, reason: undefined}, reply);
  emit("settings");
}

export const refreshSettings = oneAtATime(async () => {
  const before = saves;
  try {
    const reply = await request("GET", "api/settings");
    if (saves === before) take(reply);
  } catch (error) {
    settings.error = error;
    emit("settings");
  }
});

/**
 * All or nothing.
 * @param {...Edit} edits
 */
export async function saveSettings(...edits) {
  const reply = await request("POST", "api/settings", {edits});
  saves++;
  take(reply);
}

/** @param {Section["kind"]} kind */
export function sectionsOf(kind) {
  return settings.sections.filter((section) => section.kind === kind);
}

/**
 * @param {Section["kind"]} kind
 * @param {string} name
 */
export function findSection(kind, name) {
  return sectionsOf(kind).find((section) => section.name.toLowerCase() === name.toLowerCase());
}

/**
 * @param {Section | undefined} section
 * @returns {Values}
 */
export function valuesOf(section) {
  return Object.fromEntries(Object.entries(section?.keys ?? {}).map(([key, {value}]) => [key, value]));
}

/** @param {Section | undefined} section */
export function fixedKeys(section) {
  return Object.entries(section?.keys ?? {})
    .filter(([, {fixed}]) => fixed)
    .map(([key]) => key);
}

export function mainPlaylist() {
  return findSection("playlist", settings.playlist);
}

/**
 * The playlist that a subfolder has to itself, if any.
 * @param {string} folder
 */
export function playlistOfFolder(folder) {
  return sectionsOf("playlist").find(({name, keys}) => name !== settings.playlist && keys.slide?.value === folder);
}

/**
 * The playlist in which a folder's slides play.
 * @param {string} folder
 * @returns {Section | undefined}
 */
export function playlistAround(folder) {
  return folder ? (playlistOfFolder(folder) ?? playlistAround(folderOf(folder))) : mainPlaylist();
}

/**
 * The name of the playlist that a subfolder has to itself, and the edit that makes it if there is none.
 * @param {string} folder
 * @returns {{name: string, edits: Edit[]}}
 */
export function needPlaylist(folder) {
  const known = playlistOfFolder(folder)?.name;
  const name = known ?? freeName("playlist", folder);
  return {name, edits: known ? [] : [{kind: "playlist", name, create: true, set: {slide: folder}}]};
}

/**
 * A name like `wish` that an ini file can hold, and that no section of that kind has.
 * @param {Section["kind"]} kind
 * @param {string} wish
 * @param {string[]} taken further names to avoid
 */
export function freeName(kind, wish, taken = []) {
  const stem = [...wish.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 24).join("").replace(/^-|-$/g, "") || kind;
  let name = stem;
  for (let number = 2; findSection(kind, name) || taken.includes(name); number++) name = `${stem}-${number}`;
  return name;
}

/**
 * The subfolder that this page made a playlist from, or "" for any other playlist.
 * @param {string} name
 */
export function folderOfPlaylist(name) {
  const section = findSection("playlist", name);
  const folder = section?.keys.slide?.value ?? "";
  return section?.fixed || folder.includes("\n") ? "" : folder;
}

/** @param {string} name a playlist's */
export function playlistLabel(name) {
  return name === settings.playlist ? "Main slides" : folderOfPlaylist(name) || name;
}

on(["stale", "reloaded"], refreshSettings);
