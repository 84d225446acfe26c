// Transitions: the one that all slides use, picked from moving previews, and masks of one's own.
import {query, request} from "../core/api.js";
import {on} from "../core/bus.js";
import {drawList, h, setText} from "../core/dom.js";
import {
  findSection,
  freeName,
  mainPlaylist,
  refreshSettings,
  saveSettings,
  sectionsOf,
  settings,
} from "../core/settings.js";
import {command} from "../core/sign.js";
import {putFile} from "../core/uploads.js";
import {baseName, transitionLabel} from "../core/words.js";
import {askFirst} from "../parts/dialog.js";
import {settingsState} from "../parts/settings-state.js";
import {toast, toastError} from "../parts/toast.js";
import {Gallery} from "../parts/transition-picker.js";
import {button, card, fileButton, fixedNote, heading, rowBody, tile} from "../parts/widgets.js";

const MOST_LISTED = 500;

const usual = () => mainPlaylist()?.keys.transition;

/** @param {string} name */
async function choose(name) {
  if (usual()?.fixed) return tryOut(name);
  await saveSettings({kind: "playlist", name: settings.playlist, set: {transition: name}});
  toast(`Your slides now use “${transitionLabel(name)}”.`);
}

/** @param {string} name */
async function tryOut(name) {
  await command("next", "--now", "--transition", name);
  toast(`The sign is playing “${transitionLabel(name)}” once.`);
}

/**
 * @param {File} file
 * @param {Gallery} gallery
 */
async function addMask(file, gallery) {
  const {path} = await putFile(`api/masks/${encodeURIComponent(file.name)}?rename=1`, file);
  // With a built-in transition's name, it would replace that one.
  const taken = ["random", ...gallery.transitions.map(({name}) => name)];
  const name = freeName("transition", file.name.replace(/\.\w+$/, "").toLowerCase(), taken);
  await saveSettings({kind: "transition", name, create: true, set: {mask: path}});
  await gallery.load();
  gallery.element.scrollIntoView({block: "start"});
  toast(`“${transitionLabel(name)}” is now among the transitions. Choose it to use it.`);
}

/**
 * Takes a transition out of the settings of one folder and of its slides.
 * @param {string} name
 * @param {string} folder
 */
async function forgetIn(name, folder) {
  const uses = (/** @type {{keys: Values}} */ {keys}) => keys.transition?.toLowerCase() === name.toLowerCase();
  const unset = (/** @type {object} */ what) => request("POST", "api/files/set", {...what, set: {transition: null}});
  for (let offset = 0, total = 1; offset < total; offset += MOST_LISTED) {
    /** @type {Listing} */
    const listing = await request(
      "GET",
      `api/slides?folder=${encodeURIComponent(folder)}&${query({offset, limit: MOST_LISTED})}`,
    );
    if (!listing.writable) return;
    total = listing.total;
    const paths = listing.slides.filter(uses).map(({path}) => path);
    if (paths.length) await unset({paths});
    if (uses(listing)) await unset({folder});
  }
}

/** @param {string} name */
function removeMask(name) {
  askFirst(
    `Remove “${transitionLabel(name)}”?`,
    "Slides that use it go back to the usual transition.",
    "Remove",
    async () => {
      const mask = findSection("transition", name)?.keys.mask?.value ?? "";
      /** @type {Folder[]} */
      const folders = (await request("GET", "api/folders")).folders;
      for (const folder of ["", ...folders.map(({path}) => path)]) await forgetIn(name, folder).catch(toastError);
      await request("DELETE", `api/masks/${encodeURIComponent(baseName(mask))}`);
      await refreshSettings();
    },
  );
}

/** @returns {import("../routes.js").View} */
export function create() {
  const gallery = new Gallery(choose);
  const inUse = h("strong");
  const fixed = h("div", {class: "wide"}, fixedNote());
  const own = h("ul", {class: "rows"});
  const adding = h(
    "div",
    {class: "buttons"},
    fileButton("Add a pattern", ([file]) => addMask(file, gallery), {icon: "plus"}, {accept: "image/*,video/*"}),
  );

  function draw() {
    gallery.chosen = settings.loaded ? (usual()?.value ?? "fade") : "";
    gallery.draw();
    setText(inUse, transitionLabel(gallery.chosen) || "Not known yet");
    fixed.hidden = !usual()?.fixed;
    adding.hidden = !settings.writable;
    const masks = sectionsOf("transition").filter(
      (section) => !section.fixed && section.keys.mask?.value.startsWith(".masks/"),
    );
    drawList(
      own,
      masks.map(({name}) => name),
      (name) =>
        h(
          "li",
          {class: "row"},
          rowBody(tile("transition"), transitionLabel(name), null),
          button("Remove", () => removeMask(name), {
            kind: "quiet destructive",
            spoken: `Remove ${transitionLabel(name)}`,
          }),
        ),
    );
  }

  return {
    element: h(
      "div",
      {class: "view"},
      heading("Transitions", "Choose how one slide gives way to the next. A slide can also have its own."),
      settingsState(),
      h(
        "div",
        {class: "card toolbar"},
        h("div", {class: "words grow"}, h("small", {}, "In use"), inUse),
        button("Try it on the sign", () => tryOut(gallery.chosen), {icon: "play"}),
        fixed,
      ),
      gallery.element,
      card(
        "Make your own",
        h(
          "p",
          {class: "muted"},
          "Any black-and-white picture or video can be a transition. " +
            "Its dark parts change to the next slide first, and its light parts last.",
        ),
        own,
        adding,
      ),
    ),
    enter(signal) {
      on(["settings"], draw, signal);
      on(["stale", "reloaded"], () => gallery.load(), signal);
      draw();
      gallery.load();
    },
  };
}
