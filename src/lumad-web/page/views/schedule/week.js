// The next seven days as bars, worked out by the daemon's rules: where entries overlap, the later one wins.
import {
  addDays,
  covers,
  DAY_MINUTES,
  DAY_NAMES,
  hoursOf,
  isoDate,
  signTime,
  timeLabel,
  weekday,
} from "../../core/calendar.js";
import {drawList, h} from "../../core/dom.js";
import {playlistLabel, sectionsOf, settings, valuesOf} from "../../core/settings.js";

const TONES = 6;

/** @typedef {{from: number, until: number, tone: string, label: string, dim: string}} Span */

/**
 * The colour class of what an entry does.
 * @param {Values} keys
 */
export function toneOf(keys) {
  if (keys.power === "off") return "tone-off";
  if (!keys.playlist) return "tone-dim";
  const others = sectionsOf("playlist").filter(({name}) => name !== settings.playlist);
  const index = others.findIndex(({name}) => name.toLowerCase() === keys.playlist.toLowerCase());
  return index < 0 ? "tone-main" : `tone-${index % TONES}`;
}

/**
 * @param {Date} date
 * @param {(playlist: string) => boolean} isEmpty the main slides play in the place of an empty playlist
 * @returns {Span[]}
 */
function spansOf(date, isEmpty) {
  const entries = sectionsOf("schedule").map(valuesOf).reverse();
  const edges = [...new Set([0, DAY_MINUTES, ...entries.flatMap(hoursOf)])].sort((a, b) => a - b);
  /** @type {Span[]} */
  const spans = [];
  edges.slice(0, -1).forEach((from, index) => {
    const active = entries.filter((keys) => covers(keys, date, from));
    const found = active.find((keys) => keys.playlist || keys.power === "off");
    const winner = found && !isEmpty(found.playlist ?? "") ? found : {playlist: settings.playlist};
    const label = winner.playlist ? playlistLabel(winner.playlist) : "Screen off";
    const brightness = active.find((keys) => keys.brightness)?.brightness;
    const dim = winner.playlist && brightness && brightness !== "100%" ? brightness : "";
    const last = spans.at(-1);
    if (last?.label === label && last.dim === dim) last.until = edges[index + 1];
    else spans.push({from, until: edges[index + 1], tone: toneOf(winner), label, dim});
  });
  return spans;
}

/**
 * @param {number} from
 * @param {number} until
 */
function hoursLabel(from, until) {
  return until - from === DAY_MINUTES ? "all day" : `${timeLabel(from)} to ${timeLabel(until)}`;
}

/** @param {{name: string, today: boolean, spans: Span[]}} day */
function drawDay({name, today, spans}) {
  const texts = spans.map(
    ({from, until, label, dim}) => `${label}${dim && ` at ${dim} brightness`}, ${hoursLabel(from, until)}`,
  );
  const blocks = spans.map(({from, until, tone, label, dim}, index) => {
    const block = h("span", {class: `block ${tone}${dim && " dimmed"}`, title: texts[index]}, h("span", {}, label));
    block.style.flexGrow = String(until - from);
    return block;
  });
  return h(
    "li",
    {class: today && "today"},
    h("span", {class: "day", "aria-hidden": "true"}, today ? "Today" : name.slice(0, 3)),
    h("span", {class: "bar", role: "img", "aria-label": `${today ? "Today" : name}: ${texts.join("; ")}`}, blocks),
  );
}

export function week() {
  const days = h("ul", {class: "week"});
  const legend = h("ul", {class: "legend", "aria-hidden": "true"});
  const scale = h(
    "div",
    {class: "scale", "aria-hidden": "true"},
    [0, 6, 12, 18].map((at) => h("span", {}, timeLabel(at * 60))),
  );

  /** @param {(playlist: string) => boolean} isEmpty */
  function draw(isEmpty) {
    const now = signTime();
    const all = [0, 1, 2, 3, 4, 5, 6].map((offset) => {
      const date = addDays(new Date(isoDate(now)), offset);
      return {name: DAY_NAMES[weekday(date)], today: offset === 0, spans: spansOf(date, isEmpty)};
    });
    drawList(days, all, drawDay);
    days.style.setProperty("--now", `${((now.getUTCHours() * 60 + now.getUTCMinutes()) / DAY_MINUTES) * 100}%`);
    const spans = all.flatMap((day) => day.spans);
    const keys = new Map(spans.map(({label, tone}) => [label, tone]));
    if (spans.some(({dim}) => dim)) keys.set("Dimmed", "tone-dim");
    drawList(legend, [...keys], ([label, tone]) => h("li", {}, h("span", {class: `key ${tone}`}), label));
  }
  return {element: h("div", {}, scale, days, legend), draw};
}
