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
