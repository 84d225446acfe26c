// The dialog for one entry of the schedule.
import {request} from "../../core/api.js";
import {on} from "../../core/bus.js";
import {h} from "../../core/dom.js";
import {
  findSection,
  freeName,
  needPlaylist,
  playlistLabel,
  playlistOfFolder,
  saveSettings,
  sectionsOf,
  settings,
  valuesOf,
} from "../../core/settings.js";
import {Dialog} from "../../parts/dialog.js";
import {checkbox, percentField, radioField, selectField} from "../../parts/fields.js";
import {Form} from "../../parts/form.js";
import {removeWithUndo} from "../../parts/sections.js";
import {toast} from "../../parts/toast.js";
import {whenFields} from "../../parts/when-fields.js";
import {placeFor, rivalsOf} from "./overlaps.js";

/** @typedef {import("../../parts/fields.js").Choice} Choice */

// Marks a choice that is a folder with no playlist of its own yet.
const FOLDER = "/";

/** @param {Folder[]} folders */
function playlistChoices(folders) {
  /** @type {Choice[]} */
  const choices = sectionsOf("playlist").map(({name}) => [name, playlistLabel(name)]);
  for (const {path} of folders) {
    if (!playlistOfFolder(path)) choices.push([FOLDER + path, path]);
  }
  // The main slides play anyway, so they are the least likely choice.
  return choices.sort(([a], [b]) => Number(a === settings.playlist) - Number(b === settings.playlist));
}

/**
 * What the entry does: the keys `playlist`, `power` and `brightness`.
 * @param {Choice[]} choices
 * @returns {import("../../parts/form.js").Field}
 */
function actionField(choices) {
  const what = radioField("what", "What happens", [
    ["play", "Play a folder"],
    ["off", "Screen off"],
    ["dim", "Dim"],
  ]);
  const playlist = selectField("playlist", "Folder", choices, {
    unset: choices[0][0],
    hint:
      choices.length > 1
        ? "A folder that has times is left out of the main slides."
        : "To play something else, first make a folder under Slides.",
  });
  const brightness = percentField("brightness", "Brightness", {min: 5, max: 100, step: 5, unset: "50%"});
  let hasBoth = false;
  const reveal = () => {
    playlist.element.hidden = what.get().what !== "play";
    brightness.element.hidden = what.get().what !== "dim" && (playlist.element.hidden || !hasBoth);
  };
  what.element.addEventListener("change", reveal);
  return {
    element: h("div", {class: "stack"}, what.element, playlist.element, brightness.element),
    get: () => ({
      playlist: playlist.element.hidden ? "" : playlist.get().playlist,
      power: what.get().what === "off" ? "off" : "",
      brightness: brightness.element.hidden ? "" : brightness.get().brightness,
    }),
    set(values) {
      hasBoth = Boolean(values.playlist && values.brightness);
      what.set({what: values.power === "off" ? "off" : values.playlist ? "play" : "dim"});
      playlist.set(values);
      brightness.set(values);
      reveal();
    },
  };
}

/**
 * @param {string | null} name null for a new entry
 * @param {"play" | "off"} purpose of a new one
 */
export async function editEntry(name, purpose = "play") {
  const {folders} = await request("GET", "api/folders").catch(() => ({folders: []}));
  const choices = playlistChoices(folders);
  const dialog = new Dialog(name ? "Change these times" : "Add to the schedule");
  const form = new Form();
  const section = name && findSection("schedule", name);
  const givesWay = section && rivalsOf(section).rivals.some(({fixed}) => !fixed);
  const wins = h("input");

  async function save() {
    const changes = form.changes();
    const set = name ? changes : form.values();
    const folder = set.playlist?.startsWith(FOLDER) ? needPlaylist(set.playlist.slice(1)) : null;
    if (folder) set.playlist = folder.name;
    if (name && !findSection("schedule", name)) throw new Error("Someone else has just deleted these times.");
    if (!Object.keys(set).length && !wins.checked) return;
    await saveSettings(
      ...(folder?.edits ?? []),
      name
        ? {kind: "schedule", name, set, before: wins.checked ? null : undefined}
        : {
            kind: "schedule",
            name: freeName("schedule", set.playlist ?? (set.power ? "off" : "dim")),
            create: true,
            set,
            before: placeFor(/** @type {Values} */ (set)),
          },
    );
    toast("Saved.");
  }

  dialog.show(
    [
      form.add(actionField(choices)),
      givesWay && checkbox("Let these times win where others overlap", wins),
      whenFields(form, "When"),
    ],
    [
      name &&
        dialog.button("Delete", () => removeWithUndo("schedule", name, "Deleted from the schedule."), {
          icon: "trash",
          kind: "quiet destructive apart",
        }),
      dialog.cancel(),
      dialog.submit(name ? "Save" : "Add", save),
    ],
  );
  if (name) {
    const update = () => findSection("schedule", name) && form.fill(valuesOf(findSection("schedule", name)));
    on(["settings"], update, dialog.signal);
    update();
  } else {
    form.fill(
      purpose === "off"
        ? {power: "off", from: "22:00", until: "07:00"}
        : {playlist: choices[0][0], from: "09:00", until: "12:00"},
    );
  }
}
