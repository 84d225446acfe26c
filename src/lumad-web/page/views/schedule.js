// Schedule: the week at a glance, and the entries that make it.
import {request} from "../core/api.js";
import {describeWhen, hasEnded, signTime} from "../core/calendar.js";
import {on} from "../core/bus.js";
import {drawList, h, setText} from "../core/dom.js";
import {folderOfPlaylist, playlistLabel, sectionsOf, settings, valuesOf} from "../core/settings.js";
import {describeProblem} from "../core/problems.js";
import {command, sign} from "../core/sign.js";
import {oneAtATime} from "../core/tasks.js";
import {icon} from "../parts/icons.js";
import {settingsState} from "../parts/settings-state.js";
import {button, card, empty, fixedNote, heading, notice, rowBody} from "../parts/widgets.js";
import {editEntry} from "./schedule/editor.js";
import {rivalsOf} from "./schedule/overlaps.js";
import {toneOf, week} from "./schedule/week.js";

const CLOCK = new Intl.DateTimeFormat(undefined, {
  weekday: "long",
  hour: "numeric",
  minute: "2-digit",
  timeZone: "UTC",
});

/** @param {Section} section */
function titleOf(section) {
  const keys = valuesOf(section);
  const brightness = keys.brightness ? `${keys.brightness} brightness` : "";
  const playing = keys.playlist && `Play ${playlistLabel(keys.playlist)}${brightness && ` at ${brightness}`}`;
  return keys.power === "off" ? "Screen off" : playing || `Dim to ${keys.brightness}`;
}

/**
 * Why an entry does less than it says, or "".
 * @param {Section} section
 * @param {(playlist: string) => boolean} isEmpty
 */
function caveatOf(section, isEmpty) {
  if (isEmpty(section.keys.playlist?.value ?? "")) return "This folder has no slides yet, so the main slides play.";
  const {rivals, hidden} = rivalsOf(section);
  const names = [...new Set(rivals.map((rival) => `“${titleOf(rival)}”`))].join(" and ");
  return names && (hidden ? `Never happens: it gives way to ${names}.` : `Gives way to ${names} where they overlap.`);
}

/**
 * @param {Section} section
 * @param {(playlist: string) => boolean} isEmpty
 */
function describeEntry(section, isEmpty) {
  const keys = valuesOf(section);
  return {
    name: section.name,
    fixed: section.fixed,
    editable: settings.writable && !section.fixed,
    title: titleOf(section),
    caveat: caveatOf(section, isEmpty),
    when:
      [...(hasEnded(keys) ? ["Over"] : []), ...(keys.days ? [] : ["Every day"]), ...describeWhen(keys)].join(" · ") ||
      "Every day",
    tone: toneOf(keys),
  };
}

/** @param {ReturnType<typeof describeEntry>} entry */
function drawEntry({name, fixed, editable, title, when, caveat, tone}) {
  const picture = icon(tone === "tone-off" ? "moon" : tone === "tone-dim" ? "sun" : "play");
  const detail = h("span", {}, when, caveat && h("span", {class: "caveat"}, caveat), fixed && fixedNote());
  const body = rowBody(h("span", {class: `tile ${tone}`}, picture), title, detail);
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
  const clockTrouble = h("div", {class: "stack"});
  const entries = h("ul", {class: "rows"});
  const none = empty(
    "calendar",
    "Your main slides play all the time",
    "Switch the screen off at night, or give a folder its own hours, such as a breakfast menu.",
  );
  const adding = [
    button("Add playing times", () => editEntry(null, "play"), {icon: "plus", kind: "primary"}),
    button("Add off times", () => editEntry(null, "off"), {icon: "moon"}),
  ];
  const content = h(
    "div",
    {class: "stack"},
    card("The next seven days", chart.element, clock),
    card("Times", none, entries),
  );

  /** @type {{path: string, files: number}[]} */
  let folders = [];
  const countFiles = oneAtATime(async () => {
    ({folders} = await request("GET", "api/folders").catch(() => ({folders})));
    draw();
  });

  /** @param {string} playlist */
  function isEmpty(playlist) {
    const folder = folderOfPlaylist(playlist);
    const within = folders.filter(({path}) => `${path}/`.startsWith(`${folder}/`));
    return within.length > 0 && within.every(({files}) => !files);
  }

  function draw() {
    const sections = sectionsOf("schedule");
    content.hidden = !settings.loaded;
    for (const control of adding) control.hidden = !settings.writable;
    chart.draw(isEmpty);
    const unsure = sign.status?.problems.filter(({kind}) => kind === "clock").slice(0, 1) ?? [];
    drawList(clockTrouble, unsure.map(describeProblem), ({title, advice}) => notice("warning", "clock", title, advice));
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
    drawList(
      entries,
      sections.map((section) => describeEntry(section, isEmpty)),
      drawEntry,
    );
    none.hidden = sections.length > 0;
  }

  return {
    element: h(
      "div",
      {class: "view"},
      heading("Schedule", "What plays when, and when to rest.", adding),
      settingsState(),
      clockTrouble,
      notes,
      content,
    ),
    enter(signal) {
      on(["settings", "status"], draw, signal);
      on(["listing", "stale", "reloaded"], countFiles, signal);
      draw();
      countFiles();
    },
  };
}
