// Settings: the screen, the slides' usual look, and who gets in. Each change is saved as it is made.
import {on} from "../core/bus.js";
import {h, setText} from "../core/dom.js";
import {fixedKeys, mainPlaylist, saveSettings, sectionsOf, settings, valuesOf} from "../core/settings.js";
import {sign} from "../core/sign.js";
import {percentField, selectField} from "../parts/fields.js";
import {Form} from "../parts/form.js";
import {fitField, holdField, motionField, soundField} from "../parts/look-fields.js";
import {settingsState} from "../parts/settings-state.js";
import {toast, toastError} from "../parts/toast.js";
import {card, heading} from "../parts/widgets.js";
import {access} from "./settings/access.js";

/**
 * A card whose fields edit one section.
 * @param {string} title
 * @param {() => Section | undefined} find
 * @param {import("../parts/form.js").Field[]} fields
 */
function sectionCard(title, find, fields) {
  const form = new Form();
  const element = card(
    title,
    fields.map((field) => form.add(field)),
  );
  const draw = () => {
    element.hidden = !find();
    form.fill(valuesOf(find()), settings.writable ? fixedKeys(find()) : true);
  };
  element.addEventListener("change", async ({target}) => {
    const section = find();
    // A field that is half filled in, such as "Another time", is saved once it is complete.
    const edited = fields.find((field) => target instanceof Node && field.element.contains(target));
    if (!section || edited?.fault?.()) return;
    await form
      .save(async (set) => {
        await saveSettings({kind: section.kind, name: section.name, set});
        toast("Saved.");
      })
      .catch(toastError);
    draw();
  });
  return {element, draw};
}

function screenFields() {
  return [
    selectField(
      "rotate",
      "Turn the picture",
      [
        ["auto", "Automatically"],
        ["0", "Not at all"],
        ["90", "A quarter to the right"],
        ["270", "A quarter to the left"],
        ["180", "Upside down"],
      ],
      {unset: "auto", hint: "For a screen that hangs on its side."},
    ),
    percentField("margin", "Margin", {
      min: 0,
      max: 15,
      step: 0.5,
      unset: "0%",
      hint: "Raise it if the TV cuts off the edges.",
    }),
    selectField(
      "background",
      "Colour beside the slides",
      [
        ["black", "Black"],
        ["#303030", "Dark grey"],
        ["#fffaf0", "Cream"],
        ["white", "White"],
      ],
      {unset: "black"},
    ),
  ];
}

/** @returns {import("../routes.js").View} */
export function create() {
  const displays = h("div", {class: "stack"});
  /** @type {Map<string, ReturnType<typeof sectionCard>>} */
  const screens = new Map();
  const look = sectionCard("All slides", mainPlaylist, [
    holdField(null, "Show each for"),
    fitField(null),
    motionField(null),
    soundField(null),
    selectField(
      "pair",
      "Photos that fill only half the screen",
      [
        ["no", "One at a time"],
        ["yes", "Two together"],
      ],
      {unset: "no"},
    ),
  ]);
  const people = access();
  const about = h("p", {class: "muted footnote"});

  function draw() {
    for (const {name} of sectionsOf("display").filter((display) => !screens.has(display.name))) {
      const find = () => sectionsOf("display").find((display) => display.name === name);
      const screen = sectionCard(name ? `Screen “${name}”` : "Screen", find, screenFields());
      screens.set(name, screen);
      displays.append(screen.element);
    }
    for (const part of [...screens.values(), look]) part.draw();
    const now = sign.status;
    const size = now?.display ? ` · ${now.display.width} × ${now.display.height}` : "";
    setText(about, now ? `${now.host}${size} · lumad ${now.version}` : "");
  }

  return {
    element: h(
      "div",
      {class: "view"},
      heading("Settings", "Changes are saved as you make them."),
      settingsState(),
      h("div", {class: "columns even"}, h("div", {class: "stack"}, look.element, displays), people.element),
      about,
    ),
    enter(signal) {
      on(["settings", "status"], draw, signal);
      on(["stale"], people.load, signal);
      draw();
      people.load();
    },
  };
}
