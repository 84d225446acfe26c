// The kinds of overlay, and the keys that a new one starts with.

const COLORS = {"text-color": "#ffffff", background: "#000000a0"};

/** @typedef {"logo" | "clock" | "ticker" | "words"} Kind */
/** @typedef {import("../../parts/icons.js").IconName} IconName */

/** @type {Record<Kind, {label: string, about: string, icon: IconName, start: Values}>} */
export const KINDS = {
  logo: {label: "Logo", about: "A picture in a corner", icon: "picture", start: {position: "top-right", size: "12%"}},
  clock: {
    label: "Clock",
    about: "The time or the date",
    icon: "clock",
    start: {clock: "%H:%M", position: "top-left", size: "8%", ...COLORS},
  },
  ticker: {
    label: "Ticker",
    about: "News that scrolls by",
    icon: "ticker",
    start: {scroll: "120", position: "bottom", size: "8%", ...COLORS},
  },
  words: {
    label: "Words",
    about: "A line that stays put",
    icon: "text",
    start: {position: "bottom", size: "8%", ...COLORS},
  },
};

/** @type {import("../../parts/fields.js").Choice[]} */
export const PLACES = [
  ["top-left", "Top left"],
  ["top", "Top"],
  ["top-right", "Top right"],
  ["left", "Left"],
  ["center", "Middle"],
  ["right", "Right"],
  ["bottom-left", "Bottom left"],
  ["bottom", "Bottom"],
  ["bottom-right", "Bottom right"],
];

/**
 * @param {Values} keys
 * @returns {Kind}
 */
export function kindOf(keys) {
  return keys.image ? "logo" : keys.clock ? "clock" : parseFloat(keys.scroll) > 0 ? "ticker" : "words";
}

/**
 * Where a new overlay starts: at the usual place of its kind or, if another is there, at the next free one.
 * @param {Kind} kind
 * @param {Values[]} others their keys
 */
export function freePlace(kind, others) {
  const usual = KINDS[kind].start.position;
  const rowOf = (/** @type {string} */ place) => /top|bottom/.exec(place)?.[0];
  const isFree = (/** @type {string} */ place) =>
    others.every((keys) => {
      const taken = keys.position ?? KINDS[kindOf(keys)].start.position;
      // A ticker takes its whole row.
      return [kind, kindOf(keys)].includes("ticker") ? rowOf(taken) !== rowOf(place) : taken !== place;
    });
  const spare = usual.includes("-") ? ["top-right", "top-left", "bottom-right", "bottom-left"] : ["top"];
  return [usual, ...spare].find(isFree) ?? usual;
}
