// Schedule: the week at a glance, and the entries that make it.
import {describeWhen, hasEnded, signTime} from "../core/calendar.js";
import {on} from "../core/bus.js";
import {drawList, h, setText} from "../core/dom.js";
import {playlistLabel, sectionsOf, settings, valuesOf} from "../core/settings.js";
import {command, sign} from "../core/sign.js";
import {icon} from "../parts/icons.js";
import {settingsState} from "../parts/settings-state.js";
import {button, card, empty, fixedNote, heading, notice, rowBody} from "../parts/widgets.js";
import {editEntry} from "./schedule/editor.js";
import {toneOf, week} from "./schedule/week.js";

const CLOCK = new Intl.DateTimeFormat(undefined, {
  weekday: "long",
  hour: "numeric",
  minute: "2-digit",
  timeZone: "UTC",
});

/** @param {Section} section */
function describeEntry(section) {
  const keys = valuesOf(section);
  const brightness = keys.brightness ? `${keys.brightness} brightness` : "";
  const playing = keys.playlist && `Play ${playlistLabel(keys.playlist)}${brightness && ` at ${brightness}`}`;
  return {
    name: section.name,
    fixed: section.fixed,
    editable: settings.writable && !section.fixed,
    title: keys.power === "off" ? "Screen off" : playing || `Dim to ${keys.brightness}`,
    when:
      [...(hasEnded(keys) ? ["Over"] : []), ...(keys.days ? [] : ["Every day"]), ...describeWhen(keys)].join(" · ") ||
      "Every day",
    tone: toneOf(keys),
  };
}

/** @param {ReturnType<typeof describeEntry>} entry */
function drawEntry({name, fixed, editable, title, when, tone}) {
  const picture = icon(tone === "tone-off" ? "moon" : tone === "tone-dim" ? "sun" : "play");
  const body = rowBody(h("span", {class: `tile ${tone}`}, picture), title, h("span", {}, when, fixed && fixedNote()));
  if (!editable) return h("li", {class: "row"}, body);
  return h(
    "li",
    {},
    h(
      "button",
      {
        type: "button",
        class: "row",
        "aria-haspopup": "dialog",
        "data-focus": `entry ${name}`,
        onclick: () => editEntry(name),
      },
      body,
      icon("right"),
    ),
  );
}

/**
 * What has been set under Now that keeps the sign from following its schedule.
 * @returns {{text: string, undo: string[]}[]}
 */
function overrides() {
  const now = sign.status;
  const has = (/** @type {string} */ key) => sectionsOf("schedule").some(({keys}) => key in keys);
  if (!now) return [];
  return [
    now.power === "off" && {text: "The screen has been switched off by hand", undo: ["power", "auto"]},
    now.power === "on" && has("power") && {text: "The screen is set to stay on", undo: ["power", "auto"]},
    now.chosen !== null && {text: `“${playlistLabel(now.chosen)}” has been started by hand`, undo: ["play"]},
    now.brightness_mode === "manual" &&
      has("brightness") && {text: "The brightness has been set by hand", undo: ["brightness", "auto"]},
  ].flatMap((found) => (found ? [found] : []));
}

/** @returns {import("../routes.js").View} */
export function create() {
  const chart = week();
  const clock = h("small", {class: "muted"});
  const notes = h("div", {class: "stack"});
  const entries = h("ul", {class: "rows"});
  const none = empty(
    "calendar",
    "Your main slides play all the time",
    "Switch the screen off at night, or give a folder its own hours, such as a breakfast menu.",
  );
  const overlap = h("small", {class: "muted"}, "Where two overlap, the lower one wins.");
  const adding = [
    button("Add playing times", () => editEntry(null, "play"), {icon: "plus", kind: "primary"}),
    button("Add off times", () => editEntry(null, "off"), {icon: "moon"}),
  ];
  const content = h(
    "div",
    {class: "stack"},
    card("The next seven days", chart.element, clock),
    card("Times", none, entries, overlap),
  );

  function draw() {
    const sections = sectionsOf("schedule");
    content.hidden = !settings.loaded;
    for (const control of adding) control.hidden = !settings.writable;
    chart.draw();
    setText(clock, `The sign’s clock says ${CLOCK.format(signTime())}.`);
    drawList(notes, overrides(), ({text, undo}) =>
      notice(
        "info",
        "info",
        text,
        "That holds, whatever the schedule says.",
        button("Follow the schedule", () => command(...undo)),
      ),
    );
    drawList(entries, sections.map(describeEntry), drawEntry);
    none.hidden = sections.length > 0;
    overlap.hidden = sections.length < 2;
  }

  return {
    element: h(
      "div",
      {class: "view"},
      heading("Schedule", "What plays when, and when the screen rests.", adding),
      settingsState(),
      notes,
      content,
    ),
    enter(signal) {
      on(["settings", "status"], draw, signal);
      draw();
    },
  };
}
