// The queue of files on their way to the sign. It goes on while other views are open.
import {encodePath, failure, request, RequestError} from "./api.js";
import {emit} from "./bus.js";
import {explain} from "./errors.js";
import {OFFICE_ADVICE, ZIP_ADVICE} from "./problems.js";
import {baseName} from "./words.js";

const STALL_MS = 90000;
// What phones call everything that comes straight from the camera. Two such files are never the same one.
const CAMERA_NAME = /(^|\/)(image|photo|video|capturedvideo)\.\w+$/i;
const OFFICE_NAME = /\.(doc[xm]?|pp[ts][xm]?|xls[xm]?|od[pst]|rtf|pub|pages|key|numbers)$/i;

/**
 * @typedef {object} Upload
 * @property {number} id
 * @property {File} file
 * @property {string} path
 * @property {"" | "rename" | "replace"} ifTaken what to do if there is a file of that name
 * @property {"waiting" | "sending" | "done" | "clash" | "failed"} state
 * @property {number} sent in bytes
 * @property {string} [reason] why it failed
 * @property {boolean} [hopeless] that trying again would not help
 */

/** @type {Upload[]} */
export let uploads = [];
/** @type {AbortController | null} */
let running = null;
let lastId = 0;

/**
 * Sends one file with PUT. Unlike fetch(), XMLHttpRequest tells of its progress.
 * @param {string} url
 * @param {File} file
 * @param {(sent: number) => void} [onprogress]
 * @param {AbortSignal} [signal]
 * @returns {Promise<{path: string, name: string}>}
 */
export function putFile(url, file, onprogress, signal) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    const abort = () => xhr.abort();
    let stall = setTimeout(abort, STALL_MS);
    signal?.addEventListener("abort", abort);
    xhr.upload.onprogress = ({loaded}) => {
      clearTimeout(stall);
      stall = setTimeout(abort, STALL_MS);
      onprogress?.(loaded);
    };
    xhr.onloadend = () => {
      clearTimeout(stall);
      if (xhr.response?.ok) resolve(xhr.response);
      else reject(failure(xhr.status, xhr.response));
    };
    xhr.open("PUT", url);
    xhr.responseType = "json";
    xhr.send(file);
  });
}

/**
 * @param {Upload} upload
 * @param {AbortSignal} signal
 */
async function send(upload, signal) {
  const {file, path, ifTaken} = upload;
  // Asking first saves sending a whole video only to hear that there is no room.
  await request("POST", "api/files/check", {path, size: file.size, ...(ifTaken && {[ifTaken]: true})});
  if (signal.aborted) return;
  await putFile(
    `api/slides/${encodePath(path)}${ifTaken && `?${ifTaken}=1`}`,
    file,
    (sent) => {
      upload.sent = sent;
      emit("uploads");
    },
    signal,
  );
  emit("files");
}

async function work() {
  for (let upload; !running && (upload = uploads.find(({state}) => state === "waiting"));) {
    running = new AbortController();
    upload.state = "sending";
    emit("uploads");
    try {
      await send(upload, running.signal);
      upload.state = "done";
    } catch (error) {
      const code = error instanceof RequestError ? error.code : 0;
      // The server may begin with the file's name, which would keep files with one cause from being listed together.
      if (error instanceof Error) error.message = error.message.replace(`${baseName(upload.path)}: `, "");
      const reason = explain(error);
      // Without a connection or a session, the rest would fail one by one.
      const rest =
        !running.signal.aborted && [0, 401].includes(code) ? uploads.filter(({state}) => state === "waiting") : [];
      for (const failed of [upload, ...rest]) {
        failed.state = code === 409 && !failed.ifTaken ? "clash" : "failed";
        failed.reason = reason;
        failed.hopeless = [400, 413, 422].includes(code);
      }
    }
    running = null;
  }
  emit("uploads");
}

export function isUploading() {
  return uploads.some(({state}) => state === "waiting" || state === "sending");
}

/** @param {{file: File, path: string}[]} files */
export function addUploads(files) {
  if (!isUploading()) uploads = uploads.filter(({state}) => state !== "done");
  for (const {file, path} of files) {
    uploads.push({
      id: ++lastId,
      file,
      path,
      ifTaken: CAMERA_NAME.test(path) ? "rename" : "",
      state: "waiting",
      sent: 0,
      ...(OFFICE_NAME.test(path) && {state: "failed", reason: OFFICE_ADVICE, hopeless: true}),
      ...(/\.zip$/i.test(path) && {state: "failed", reason: ZIP_ADVICE, hopeless: true}),
    });
  }
  work();
}

/**
 * @param {Upload[]} chosen
 * @param {Upload["ifTaken"]} [ifTaken]
 */
export function retryUploads(chosen, ifTaken) {
  for (const upload of chosen) Object.assign(upload, {state: "waiting", sent: 0, ifTaken: ifTaken ?? upload.ifTaken});
  work();
}

/** @param {Upload[]} chosen */
export function dropUploads(chosen) {
  const dropped = new Set(chosen);
  uploads = uploads.filter((upload) => !dropped.has(upload));
  if (chosen.some(({state}) => state === "sending")) running?.abort();
  emit("uploads");
}

window.addEventListener("beforeunload", (event) => isUploading() && event.preventDefault());
