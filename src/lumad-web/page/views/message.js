// Message and alert: words on the whole screen, with a preview drawn by the sign.
import {request} from "../core/api.js";
import {on} from "../core/bus.js";
import {fill, h, setText} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {command, sign} from "../core/sign.js";
import {oneAtATime, sleep} from "../core/tasks.js";
import {timeSpan} from "../core/words.js";
import {labelled, radioField, selectField} from "../parts/fields.js";
import {ScreenFrame} from "../parts/live-screen.js";
import {toast} from "../parts/toast.js";
import {button, errorLine, heading, whileBusy} from "../parts/widgets.js";

/** @typedef {import("../parts/fields.js").Choice} Choice */

const TYPING_PAUSE_MS = 350;
const RED = "#c4201b";
/** @type {Choice[]} */
const COLORS = [
  ["#0c6b5e", "Green"],
  ["#173f7a", "Blue"],
  ["#5b2a6e", "Purple"],
  [RED, "Red"],
  ["#ffc457", "Yellow"],
  ["#fffaf0", "White"],
  ["#111111", "Black"],
];
const KINDS = {
  message: {
    about: "It shows for a while, then the slides carry on. Showing anything else ends it.",
    phrases: ["Back in 10 minutes", "Closed today", "Last orders"],
    start: {background: COLORS[0][0], hold: "600s"},
  },
  alert: {
    about: "It cuts in at once, even if the screen is off, and nothing can hide it until it ends.",
    phrases: ["Please leave the building", "Do not enter"],
    start: {background: RED, hold: "forever"},
  },
};

/** @returns {Choice[]} */
function holds() {
  /** @type {Choice[]} */
  const spans = [10, 30, 60, 300, 600, 1800, 3600, 10800].map((seconds) => [`${seconds}s`, timeSpan(seconds)]);
  return [...spans, ["forever", "Until I end it"]];
}

/** @returns {import("../routes.js").View} */
export function create() {
  const kind = radioField(
    "kind",
    "Kind",
    [
      ["message", "Message"],
      ["alert", "Urgent alert"],
    ],
    {unset: "message"},
  );
  const about = h("small", {class: "muted"});
  const words = h("textarea", {name: "words", rows: 2, maxlength: 500, dir: "auto"});
  const phrases = h("div", {class: "chips", role: "group", "aria-label": "Ready-made words"});
  const color = radioField("background", "Colour", COLORS, {look: "swatches"});
  const hold = selectField("hold", "Show for", holds);
  const error = errorLine();
  const submit = h("button");
  const frame = new ScreenFrame("Preview of the words as the sign will show them");
  const isAlert = () => kind.get().kind === "alert";
  let previewed = "";

  const preview = oneAtATime(async () => {
    if (!words.value.trim()) {
      previewed = "";
      frame.explain(["text", "Your words appear here"]);
      return;
    }
    await sleep(TYPING_PAUSE_MS);
    const wanted = {text: words.value.trim(), keys: color.get()};
    if (!wanted.text || JSON.stringify(wanted) === previewed) return;
    try {
      frame.show(await request("POST", "api/preview", wanted));
      frame.explain(null);
      previewed = JSON.stringify(wanted);
    } catch {
      previewed = "";
      frame.explain(["warning", "No preview just now"]);
    }
  });

  function changeKind() {
    const chosen = isAlert() ? KINDS.alert : KINDS.message;
    setText(about, chosen.about);
    color.set(chosen.start);
    hold.set(chosen.start);
    setText(submit, isAlert() ? "Show alert now" : "Show message");
    submit.className = `button large ${isAlert() ? "danger" : "primary"}`;
    fill(
      phrases,
      chosen.phrases.map((phrase) =>
        button(
          phrase,
          () => {
            words.value = phrase;
            preview();
          },
          {kind: "chip"},
        ),
      ),
    );
  }

  async function send() {
    fill(error);
    if (!words.value.trim()) {
      words.focus();
      throw new Error("Type the words first.");
    }
    const reply = await command(
      "text",
      isAlert() ? "--alert" : "--now",
      "--hold",
      hold.get().hold,
      "--background",
      color.get().background,
      "--",
      words.value.trim(),
    );
    if (reply.seen !== false) toast("It is on the screen.");
    else if (sign.status?.state === "off")
      toast("The screen is off, so nobody can see it. Switch it on under Now.", "warning");
    else toast("The sign has no screen just now, so nobody can see it.", "warning");
  }

  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    whileBusy(submit, send, (cause) => fill(error, explain(cause)));
  };
  kind.set({});
  kind.element.append(about);
  kind.element.addEventListener("input", changeKind);
  changeKind();
  return {
    element: h(
      "div",
      {class: "view"},
      heading("Message", "Put a few words on the screen."),
      h(
        "form",
        {class: "card composer", onsubmit, oninput: preview},
        h("div", {class: "stack"}, kind.element, h("div", {class: "stack tight"}, labelled("Words", words), phrases)),
        h("div", {class: "field preview"}, h("span", {class: "label"}, "Preview"), frame.element),
        h("div", {class: "stack"}, color.element, hold.element, error, submit),
      ),
    ),
    enter(signal) {
      // The screen may have been turned since.
      const again = () => {
        previewed = "";
        preview();
      };
      on(["stale", "reloaded"], again, signal);
      again();
    },
  };
}
