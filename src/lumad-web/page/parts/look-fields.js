// The fields for how slides look. Each takes `usual`: the values that hold while a key is unset, or null on the
// Settings view, where those values are themselves set.
import {h} from "../core/dom.js";
import {mainPlaylist, playlistAround, valuesOf} from "../core/settings.js";
import {holdLabel} from "../core/words.js";
import {labelled, selectField} from "./fields.js";

/** @typedef {import("./fields.js").Choice} Choice */
/** @typedef {import("./form.js").Field} Field */

/** @type {Values} */
const DEFAULTS = {hold: "10s", fit: "contain", transition: "fade", motion: "none", sound: "no"};

/**
 * What the playlist gives to the slides of a folder.
 * @param {string} folder
 * @returns {Values}
 */
export function usualLook(folder) {
  return {...DEFAULTS, ...valuesOf(mainPlaylist()), ...valuesOf(playlistAround(folder))};
}

/**
 * @param {string} key
 * @param {string} label
 * @param {Choice[]} choices
 * @param {Values | null} usual
 * @param {(value: string) => string} describe
 */
function lookField(key, label, choices, usual, describe = (value) => new Map(choices).get(value) ?? value) {
  if (!usual) return selectField(key, label, choices, {unset: DEFAULTS[key], describe});
  return selectField(key, label, [["", `As usual (${describe(usual[key]).toLowerCase()})`], ...choices], {describe});
}

/**
 * @param {Values | null} usual
 * @returns {Field}
 */
export function holdField(usual, label = "Show for") {
  const holds = [3, 5, 8, 10, 15, 20, 30, 45, 60, 120, 300, 600, 1800, 3600].map((seconds) => `${seconds}s`);
  /** @type {Choice[]} */
  const choices = [...holds, "forever"].map((hold) => [hold, holdLabel(hold)]);
  const list = lookField("hold", label, [...choices, ["other", "Another time…"]], usual, holdLabel);
  const seconds = h("input", {type: "number", name: "seconds", inputmode: "decimal", min: 1, step: "any"});
  const other = labelled("Seconds", seconds);
  const isOther = () => list.get().hold === "other";
  list.element.addEventListener("change", () => (other.hidden = !isOther()));
  return {
    element: h("div", {class: "stack tight"}, list.element, other),
    get: () => (isOther() ? {hold: `${seconds.value}s`} : list.get()),
    set(values) {
      list.set(values);
      other.hidden = true;
    },
    fault: () => isOther() && !(seconds.valueAsNumber > 0) && "Type a number of seconds above 0.",
  };
}

/** @param {Values | null} usual */
export function fitField(usual) {
  return lookField(
    "fit",
    "If its shape is not the screen’s",
    [
      ["contain", "Show all of it"],
      ["blur", "Show all, with blurred sides"],
      ["cover", "Fill the screen, and crop"],
      ["stretch", "Stretch it"],
      ["center", "Keep its own size"],
    ],
    usual,
  );
}

/** @param {Values | null} usual */
export function motionField(usual) {
  return lookField(
    "motion",
    "Movement in pictures",
    [
      ["none", "Still"],
      ["pan-zoom", "Slow drift and zoom"],
      ["zoom-in", "Zoom in"],
      ["zoom-out", "Zoom out"],
      ["pan", "Drift"],
    ],
    usual,
  );
}

/** @param {Values | null} usual */
export function soundField(usual) {
  return lookField(
    "sound",
    "Sound in videos",
    [
      ["no", "Silent"],
      ["yes", "With sound"],
    ],
    usual,
  );
}
