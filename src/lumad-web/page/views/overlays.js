// Overlays: a logo, a clock or words that stay above the slides.
import {on} from "../core/bus.js";
import {describeWhen} from "../core/calendar.js";
import {drawList, h} from "../core/dom.js";
import {sectionsOf, settings, valuesOf} from "../core/settings.js";
import {command, sign} from "../core/sign.js";
import {baseName} from "../core/words.js";
import {liveScreen} from "../parts/live-screen.js";
import {settingsState} from "../parts/settings-state.js";
import {card, fixedNote, heading, rowBody, tile, toggle} from "../parts/widgets.js";
import {editOverlay} from "./overlays/editor.js";
import {KINDS, kindOf, PLACES} from "./overlays/kinds.js";

/** @param {Section} section */
function describeOverlay(section) {
  const keys = valuesOf(section);
  const kind = kindOf(keys);
  const state = sign.status?.overlays.find(({name}) => name === section.name);
  const content = state?.text ?? keys.text ?? baseName(keys.image ?? keys["text-file"] ?? "");
  const place = new Map(PLACES).get(keys.position ?? KINDS[kind].start.position);
  return {
    name: section.name,
    kind,
    fixed: section.fixed,
    editable: settings.writable && !section.fixed,
    detail: [content.length > 60 ? `${content.slice(0, 60)}…` : content, place, ...describeWhen(keys)]
      .filter(Boolean)
      .join(" · "),
    shown: state?.mode !== "off",
  };
}

/** @param {ReturnType<typeof describeOverlay>} overlay */
function drawOverlay({name, kind, fixed, editable, detail, shown}) {
  const {label, icon} = KINDS[kind];
  const body = rowBody(tile(icon), label, h("span", {}, detail, fixed && fixedNote()));
  const attributes = {type: "button", class: "row", "aria-haspopup": "dialog", "data-focus": `overlay ${name}`};
  return h(
    "li",
    {},
    editable ? h("button", {...attributes, onclick: () => editOverlay(name)}, body) : h("div", {class: "row"}, body),
    toggle(
      `Show ${label.toLowerCase()}: ${detail}`,
      shown,
      (wanted) => command("overlay", name, wanted ? "auto" : "off"),
      `show ${name}`,
    ),
  );
}

/** @returns {import("../routes.js").View} */
export function create() {
  const screen = liveScreen();
  const list = h("ul", {class: "rows"});
  const yours = card("Your overlays", list);
  const kinds = /** @type {(keyof typeof KINDS)[]} */ (Object.keys(KINDS));
  const adding = card(
    "Add an overlay",
    h(
      "ul",
      {class: "rows"},
      kinds.map((kind) =>
        h(
          "li",
          {},
          h(
            "button",
            {type: "button", class: "row", "aria-haspopup": "dialog", onclick: () => editOverlay(null, kind)},
            rowBody(tile(KINDS[kind].icon), `Add ${kind === "words" ? "" : "a "}${kind}`, KINDS[kind].about),
          ),
        ),
      ),
    ),
  );

  function draw() {
    const sections = sectionsOf("overlay");
    drawList(list, sections.map(describeOverlay), drawOverlay);
    yours.hidden = !sections.length;
    adding.hidden = !settings.writable;
  }

  return {
    element: h(
      "div",
      {class: "view"},
      heading("Overlays", "They stay on top while the slides change."),
      settingsState(),
      h(
        "div",
        {class: "columns"},
        h("div", {class: "card player"}, screen.element),
        h("div", {class: "stack"}, yours, adding),
      ),
    ),
    enter(signal) {
      on(["settings", "status"], draw, signal);
      screen.watch(signal);
      draw();
    },
  };
}
