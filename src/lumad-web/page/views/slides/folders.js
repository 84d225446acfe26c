// Subfolders, each of which can be a playlist: making one, playing it, and its settings.
import {encodePath} from "../../core/api.js";
import {h} from "../../core/dom.js";
import {
  mainPlaylist,
  needPlaylist,
  playlistAround,
  playlistLabel,
  playlistOfFolder,
  refreshSettings,
  saveSettings,
  settings,
} from "../../core/settings.js";
import {command} from "../../core/sign.js";
import {baseName, folderOf} from "../../core/words.js";
import {askFirst, Dialog} from "../../parts/dialog.js";
import {selectField} from "../../parts/fields.js";
import {Form} from "../../parts/form.js";
import {fitField, holdField, motionField, soundField, usualLook} from "../../parts/look-fields.js";
import {toast} from "../../parts/toast.js";
import {transitionField} from "../../parts/transition-picker.js";
import {WHEN_KEYS, whenFields} from "../../parts/when-fields.js";
import {button} from "../../parts/widgets.js";
import {changeFiles, deleteWithUndo, folderLink, joinPath} from "./actions.js";
import {askName, overFolder} from "./editor.js";

/** @param {string} path */
export function folderRole(path) {
  if (!settings.loaded) return "Folder";
  return playlistOfFolder(path) ? "Playlist" : "Plays along";
}

/** @param {string} path */
export function describeFolder(path) {
  if (!settings.loaded) return "Folder";
  if (playlistOfFolder(path)) return "A playlist of its own";
  const name = playlistAround(path)?.name ?? settings.playlist;
  return name === settings.playlist ? "Plays with the main slides" : `Plays with “${playlistLabel(name)}”`;
}

/**
 * "listed" is kept in the folder, where it wins over the playlist's order. The other orders are the playlist's.
 * @param {string} folder
 * @param {string} order
 */
export async function setOrder(folder, order) {
  const playlist = playlistAround(folder);
  const before = playlist?.keys.order?.value ?? mainPlaylist()?.keys.order?.value ?? "name";
  if (order !== "listed" && playlist && order !== before)
    await saveSettings({kind: "playlist", name: playlist.name, set: {order}});
  await changeFiles("POST", "api/files/set", {folder, set: {order: order === "listed" ? order : null}});
}

function ownPlaylistField() {
  return selectField(
    "own",
    "Its slides play",
    [
      ["yes", "On their own, as a playlist"],
      ["no", "Along with the others"],
    ],
    {
      hint: "A playlist plays when you start it, or at its times in the Schedule. Only a playlist has such times.",
    },
  );
}

/**
 * @param {string} path
 * @param {boolean} own
 */
async function setOwnPlaylist(path, own) {
  const name = playlistOfFolder(path)?.name;
  if (own && !name) await saveSettings(...needPlaylist(path).edits);
  if (!own && name) await saveSettings({kind: "playlist", name, remove: true});
}

/** @param {string} parent */
export function newFolder(parent) {
  const own = ownPlaylistField();
  own.set({own: settings.writable ? "yes" : "no"});
  askName(
    "New folder",
    "",
    "Make folder",
    async (name) => {
      const path = joinPath(parent, name);
      await changeFiles("PUT", `api/folders/${encodePath(path)}`);
      await setOwnPlaylist(path, own.get().own === "yes");
      location.hash = folderLink(path);
    },
    settings.writable ? [own.element] : [],
  );
}

/** @param {string} path */
export async function playFolder(path) {
  await setOwnPlaylist(path, true);
  await command("play", "--", needPlaylist(path).name);
  toast("It plays until you choose something else under Now.");
}

/** @param {string} path */
function renameFolder(path) {
  askName("Rename folder", baseName(path), "Rename", async (name) => {
    const moved = await changeFiles("POST", "api/files/move", {path, to: joinPath(folderOf(path), name)});
    await refreshSettings();
    location.replace(folderLink(moved.path));
  });
}

/** @param {string} path */
function deleteFolder(path) {
  const folder = {name: baseName(path), path, url: encodePath(path)};
  askFirst(
    `Delete “${folder.name}”?`,
    "Everything in it is deleted too, and so are its times in the Schedule.",
    "Delete",
    async () => {
      await deleteWithUndo([folder], ({url}) => `api/folders/${url}?contents=1`);
      location.replace(folderLink(folderOf(path)));
    },
  );
}

/**
 * @param {Listing} listing
 * @returns {{closed: Promise<void>, update: (fresh: Listing) => void}}
 */
export function editFolder(listing) {
  const path = listing.folder;
  const dialog = new Dialog(path ? baseName(path) : "All the main slides");
  const form = new Form();
  const usual = usualLook(path);
  const instead = (/** @type {(path: string) => void} */ next) => async () => {
    dialog.close();
    await dialog.closed;
    next(path);
  };
  dialog.show(
    [
      path && settings.writable && form.add(ownPlaylistField()),
      h("p", {class: "muted"}, "These hold for every slide in this folder that has no setting of its own."),
      [holdField(usual), transitionField(usual), fitField(usual), motionField(usual), soundField(usual)].map((field) =>
        form.add(field),
      ),
      whenFields(form, "When they play"),
      path && button("Rename this folder", instead(renameFolder), {kind: "link"}),
    ],
    [
      path && button("Delete", instead(deleteFolder), {icon: "trash", kind: "quiet destructive apart"}),
      dialog.cancel(),
      dialog.submit("Save", async () => {
        const {own, ...set} = overFolder(form.changes(), [listing]);
        if (Object.keys(set).length) await changeFiles("POST", "api/files/set", {folder: path, set});
        if (own) await setOwnPlaylist(path, own === "yes");
        toast("Saved.");
      }),
    ],
  );
  const update = (/** @type {Listing} */ {keys, inherited}) => {
    const playlist = playlistOfFolder(path);
    const when = Object.fromEntries(Object.entries(inherited).filter(([key]) => WHEN_KEYS.includes(key)));
    form.fill({...when, ...keys, own: playlist ? "yes" : "no"}, playlist?.fixed ? ["own"] : []);
  };
  update(listing);
  return {closed: dialog.closed, update};
}
