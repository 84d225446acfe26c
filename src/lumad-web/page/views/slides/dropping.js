// Files and folders that are dropped on the page.
import {toastError} from "../../parts/toast.js";

/** @typedef {{file: File, path: string}} Dropped */

/**
 * The files in and below an entry, less the hidden ones that a Mac leaves in folders.
 * @param {FileSystemEntry} entry
 * @returns {Promise<Dropped[]>}
 */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{file, path: entry.fullPath.slice(1)}];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return found;
    for (const child of batch) found.push(...(await filesIn(child)));
  }
}

/**
 * @param {HTMLElement} hint shown while files are held over the page
 * @param {(files: Dropped[]) => void} take
 * @param {AbortSignal} signal
 */
export function acceptDrops(hint, take, signal) {
  let timer = 0;
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  window.addEventListener(
    "dragover",
    (event) => {
      if (!hasFiles(event)) return;
      hint.hidden = false;
      // "dragleave" comes for every element on the way, but "dragover" repeats for as long as the drag lasts.
      clearTimeout(timer);
      timer = setTimeout(() => (hint.hidden = true), 500);
    },
    {signal},
  );
  window.addEventListener(
    "drop",
    (event) => {
      hint.hidden = true;
      const found = [...(event.dataTransfer?.items ?? [])].map((item) => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? filesIn(entry) : file ? [{file, path: file.name}] : [];
      });
      if (hasFiles(event)) Promise.all(found).then((lists) => take(lists.flat()), toastError);
    },
    {signal},
  );
}
