// The progress of uploads, and those that need a decision.
import {on} from "../../core/bus.js";
import {drawList, h, setText} from "../../core/dom.js";
import {dropUploads, isUploading, retryUploads, uploads} from "../../core/uploads.js";
import {baseName, count, fileSize} from "../../core/words.js";
import {toast} from "../../parts/toast.js";
import {button, notice} from "../../parts/widgets.js";

const NAMES_SHOWN = 4;

/** @typedef {import("../../core/uploads.js").Upload} Upload */
/** @typedef {{ids: number[], reason: string}} Group uploads that stopped for one reason; it is empty for a clash */

function stoppedGroups() {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const upload of uploads.filter(({state}) => state === "clash" || state === "failed")) {
    const reason = upload.state === "clash" ? "" : (upload.reason ?? "");
    const group = groups.get(reason) ?? {ids: [], reason};
    group.ids.push(upload.id);
    groups.set(reason, group);
  }
  return [...groups.values()];
}

/** @param {Group} group */
function drawGroup({ids, reason}) {
  const wanted = new Set(ids);
  const members = uploads.filter(({id}) => wanted.has(id));
  const one = members.length === 1;
  const names =
    members
      .slice(0, NAMES_SHOWN)
      .map(({path}) => `“${baseName(path)}”`)
      .join(", ") + (members.length > NAMES_SHOWN ? ` and ${members.length - NAMES_SHOWN} more` : "");
  const decide = (/** @type {string} */ label, /** @type {() => void} */ action) =>
    button(label, () => {
      action();
      document.querySelector("h1")?.focus({preventScroll: true});
    });
  if (!reason) {
    return notice(
      "warning",
      "warning",
      `${names} ${one ? "is" : "are"} already here`,
      `If you replace ${one ? "it, the new file keeps" : "them, the new files keep"} the same place and settings.`,
      h(
        "div",
        {class: "buttons"},
        decide("Keep both", () => retryUploads(members, "rename")),
        decide("Replace", () => retryUploads(members, "replace")),
        decide("Skip", () => dropUploads(members)),
      ),
    );
  }
  return notice(
    "danger",
    "warning",
    `${names} could not be added`,
    reason,
    h(
      "div",
      {class: "buttons"},
      !members[0].hopeless && decide("Try again", () => retryUploads(members)),
      decide("Dismiss", () => dropUploads(members)),
    ),
  );
}

export function uploadPanel() {
  const title = h("strong");
  const detail = h("small");
  const bar = h("progress", {"aria-label": "Upload"});
  const pending = () => uploads.filter(({state}) => state === "waiting" || state === "sending");
  const progress = h(
    "div",
    {class: "card uploading", hidden: true},
    h("div", {class: "words"}, title, detail, bar),
    button("Stop", () => dropUploads(pending())),
  );
  const stopped = h("div", {class: "stack", role: "alert"});

  on(["uploads"], () => {
    const done = uploads.filter(({state}) => state === "done");
    const groups = stoppedGroups();
    const ended = !progress.hidden && !isUploading();
    if (ended && groups.length && !stopped.isConnected) toast("Some files were not added. Slides says why.", "warning");
    else if (ended && done.length) toast(`${count(done.length, "file")} added.`);
    progress.hidden = !isUploading();
    drawList(stopped, groups, drawGroup);
    if (progress.hidden) return;
    const left = pending();
    const total = [...done, ...left].reduce((sum, {file}) => sum + file.size, 0);
    const sent = [...done, ...left].reduce(
      (sum, upload) => sum + (upload.state === "done" ? upload.file.size : upload.sent),
      0,
    );
    setText(title, `Adding ${baseName(left[0].path)}`);
    setText(
      detail,
      `File ${done.length + 1} of ${done.length + left.length} · ${fileSize(sent)} of ${fileSize(total)}`,
    );
    bar.value = total ? sent / total : 0;
  });
  return [progress, stopped];
}
