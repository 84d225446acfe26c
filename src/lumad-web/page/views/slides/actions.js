// Changes to slides and folders. Each is a small operation that the server applies to things as they are by then.
import {RequestError, encodePath, request} from "../../core/api.js";
import {emit} from "../../core/bus.js";
import {count} from "../../core/words.js";
import {askFirst} from "../../parts/dialog.js";
import {offerUndo, toast} from "../../parts/toast.js";

/**
 * @param {string} method
 * @param {string} url
 * @param {object} [data]
 */
export async function changeFiles(method, url, data) {
  try {
    return await request(method, url, data);
  } finally {
    emit("files");
  }
}

/**
 * @param {string} folder
 * @param {string} name
 */
export function joinPath(folder, name) {
  return folder ? `${folder}/${name}` : name;
}

/** @param {string} path */
export function folderLink(path) {
  return path ? `#/slides/${encodePath(path)}` : "#/slides";
}

/** @param {Folder[]} slides */
export function nameOf(slides) {
  return slides.length === 1 ? `“${slides[0].name}”` : count(slides.length, "slide");
}

/**
 * @param {Slide[]} slides
 * @param {Changes} set
 */
export async function setKeys(slides, set) {
  if (Object.keys(set).length) await changeFiles("POST", "api/files/set", {paths: slides.map(({path}) => path), set});
}

/**
 * @param {Slide[]} slides
 * @param {boolean} enabled
 */
export function switchSlides(slides, enabled) {
  const needsYes = slides.some(({inherited}) => inherited.enabled === "no");
  return setKeys(slides, {enabled: enabled ? (needsYes ? "yes" : null) : "no"});
}

/**
 * For files on a full drive, or on one that has no bin.
 * @param {Folder[]} slides
 */
function askToDeleteForGood(slides) {
  askFirst(`Delete ${nameOf(slides)} for good?`, "There is no undo on this drive just now.", "Delete for good", () =>
    deleteWithUndo(slides, ({url}) => `api/slides/${url}`),
  );
}

/**
 * Deletes files or a folder, and offers to bring them back. Where that is not possible, it asks first.
 * @param {Folder[]} items
 * @param {(item: Folder) => string} urlOf
 */
export async function deleteWithUndo(items, urlOf = ({url}) => `api/slides/${url}?undoable=1`) {
  /** @type {(string | null)[]} */
  const ids = [];
  const undo = async () => {
    // In reverse, so that each finds the neighbours that it had.
    for (const id of ids.filter(Boolean).reverse()) await changeFiles("POST", "api/files/undo", {id});
    toast("Brought back.");
  };
  try {
    for (const item of items) ids.push((await request("DELETE", urlOf(item))).undo);
  } catch (error) {
    if (!(error instanceof RequestError && error.reply.undoable === false)) throw error;
    askToDeleteForGood(items.slice(ids.length));
  } finally {
    emit("files");
    const text = `${nameOf(items.slice(0, ids.length))} deleted.`;
    if (ids.some(Boolean)) offerUndo(text, undo);
    else if (ids.length) toast(text);
  }
}
