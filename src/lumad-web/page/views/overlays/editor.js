// The dialog for one overlay.
import {encodePath, request} from "../../core/api.js";
import {on} from "../../core/bus.js";
import {drawList, h} from "../../core/dom.js";
import {findSection, freeName, saveSettings, sectionsOf, valuesOf} from "../../core/settings.js";
import {putFile} from "../../core/uploads.js";
import {baseName} from "../../core/words.js";
import {Dialog} from "../../parts/dialog.js";
import {percentField, radioField, selectField, textField} from "../../parts/fields.js";
import {Form} from "../../parts/form.js";
import {lazyPicture} from "../../parts/lazy-picture.js";
import {removeWithUndo} from "../../parts/sections.js";
import {toast} from "../../parts/toast.js";
import {whenFields} from "../../parts/when-fields.js";
import {fileButton} from "../../parts/widgets.js";
import {freePlace, KINDS, kindOf, PLACES} from "./kinds.js";

/** @typedef {import("../../parts/form.js").Field} Field */

/**
 * Deletes an uploaded logo, unless an overlay has it. A failure only leaves a small file over.
 * @param {string} path
 */
async function discardLogo(path) {
  if (!path.startsWith(".logos/")) return;
  try {
    /** @type {Settings} */
    const {sections} = await request("GET", "api/settings");
    if (sections.some(({keys}) => keys.image?.value === path)) return;
    await request("DELETE", `api/logos/${encodeURIComponent(baseName(path))}`);
  } catch (error) {
    console.info(error);
  }
}

/**
 * @param {(error: unknown) => void} report
 * @param {(path: string) => void} uploaded
 * @returns {Field}
 */
function logoField(report, uploaded) {
  const shown = h("div", {class: "logo"});
  let path = "";
  const set = (/** @type {string} */ value) => {
    path = value;
    drawList(shown, [path], () => lazyPicture(path && `api/thumbnails/${encodePath(path)}`, "picture"));
  };
  const take = async (/** @type {File[]} */ [file]) => {
    set((await putFile(`api/logos/${encodeURIComponent(file.name)}?rename=1`, file)).path);
    uploaded(path);
  };
  return {
    element: h(
      "div",
      {class: "slide-summary"},
      shown,
      h(
        "div",
        {class: "stack tight"},
        fileButton("Choose", take, {icon: "picture", spoken: "Choose a picture", report}, {accept: "image/*"}),
        h("small", {class: "muted"}, "A PNG or SVG with a clear background looks best."),
      ),
    ),
    get: () => ({image: path}),
    set: (values) => set(values.image ?? ""),
    fault: () => !path && "Choose a picture first.",
  };
}

/**
 * The colours of the words and of what is behind them.
 * @returns {Field}
 */
function colorsField() {
  const list = selectField(
    "colors",
    "Colours",
    [
      ["#ffffff #000000a0", "White on dark"],
      ["#111111 #ffffffd8", "Black on light"],
      ["#ffffff #0c6b5e", "White on green"],
      ["#ffffff #173f7a", "White on blue"],
      ["#ffffff #c4201b", "White on red"],
      ["#111111 #ffc457", "Black on yellow"],
      ["#ffffff none", "White, with nothing behind"],
      ["#111111 none", "Black, with nothing behind"],
    ],
    {describe: () => "As they are"},
  );
  /** @type {Values} */
  let given = {};
  return {
    element: list.element,
    get() {
      const [text, background] = list.get().colors.split(" ");
      return text.startsWith("#") && background ? {"text-color": text, background} : given;
    },
    set(values) {
      given = {"text-color": values["text-color"] ?? "", background: values.background ?? ""};
      const pair = Object.values(given);
      list.set({colors: pair.every((color) => /^\S+$/.test(color)) ? pair.join(" ") : "other"});
    },
  };
}

/**
 * @param {keyof typeof KINDS} kind
 * @param {Values} values
 * @param {(error: unknown) => void} report
 * @param {(path: string) => void} uploaded
 * @returns {(Field | false)[]}
 */
function fieldsFor(kind, values, report, uploaded) {
  const {start} = KINDS[kind];
  const worded = (kind === "ticker" || kind === "words") && !values["text-file"];
  return [
    kind === "logo" && logoField(report, uploaded),
    kind === "clock" &&
      selectField(
        "clock",
        "Style",
        [
          ["%H:%M", "14:30"],
          ["%-I:%M %p", "2:30 PM"],
          ["%a %H:%M", "Mon 14:30"],
          ["%a %-d %b  %H:%M", "Mon 5 Jul  14:30"],
          ["%A %-d %B", "Monday 5 July"],
          ["%A, %B %-d", "Monday, July 5"],
        ],
        {describe: () => "As it is"},
      ),
    worded && textField("text", "Words", {missing: "Type the words first.", attributes: {maxlength: 1000}}),
    kind === "ticker" &&
      selectField(
        "scroll",
        "Speed",
        [
          ["60", "Slow"],
          ["120", "Medium"],
          ["240", "Fast"],
        ],
        {describe: () => "As it is"},
      ),
    kind === "ticker"
      ? radioField(
          "position",
          "Where",
          [
            ["top", "Top"],
            ["bottom", "Bottom"],
          ],
          {unset: start.position},
        )
      : radioField("position", "Where", PLACES, {look: "places", unset: start.position}),
    percentField("size", "Height", {min: 3, max: kind === "logo" ? 50 : 25, unset: start.size}),
    kind === "logo" ? percentField("opacity", "How solid", {min: 10, max: 100, step: 5, unset: "100%"}) : colorsField(),
  ];
}

/**
 * @param {string | null} name null for a new overlay
 * @param {keyof typeof KINDS} [wanted] the kind of a new one
 */
export function editOverlay(name, wanted) {
  const current = () => (name ? valuesOf(findSection("overlay", name)) : {});
  const kind = wanted ?? kindOf(current());
  const {label, start} = KINDS[kind];
  const dialog = new Dialog(name ? label : `Add ${kind === "words" ? "" : "a "}${kind}`);
  const form = new Form();
  const file = current()["text-file"];
  /** @type {Promise<unknown>} */
  let saved = Promise.resolve();
  // The dialog can be closed while it is still saving.
  const discardLater = (/** @type {string} */ path) =>
    dialog.closed.then(() => Promise.allSettled([saved])).then(() => discardLogo(path));
  const remove = (/** @type {string} */ doomed, {image = ""} = current()) =>
    removeWithUndo("overlay", doomed, `${label} deleted.`, () => discardLogo(image));

  async function save() {
    const set = form.changes();
    if (set.image) discardLater(current().image ?? "");
    if (!name) {
      await saveSettings({kind: "overlay", name: freeName("overlay", kind), create: true, set: form.values()});
    } else if (!findSection("overlay", name)) {
      throw new Error("Someone else has just deleted this overlay.");
    } else if (Object.keys(set).length) {
      await saveSettings({kind: "overlay", name, set});
    }
    toast("Saved.");
  }

  dialog.show(
    [
      file && h("p", {class: "muted"}, `Its words come from the file “${baseName(file)}”.`),
      fieldsFor(kind, current(), dialog.report, discardLater).map((field) => field && form.add(field)),
      whenFields(form, "When it shows"),
    ],
    [
      name &&
        dialog.button("Delete", () => remove(name), {
          icon: "trash",
          kind: "quiet destructive apart",
        }),
      dialog.cancel(),
      dialog.submit(name ? "Save" : "Add", () => (saved = save())),
    ],
  );
  form.fill(name ? current() : {...start, position: freePlace(kind, sectionsOf("overlay").map(valuesOf))});
  if (name) on(["settings"], () => findSection("overlay", name) && form.fill(current()), dialog.signal);
}
