// Short notes on what has just happened, which screen readers also say.
import {fill, h} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {icon} from "./icons.js";

const SHOWN_MS = 4000;
const ERROR_SHOWN_MS = 10000;

const notes = h("div", {role: "status"});
// An offer to undo has a place of its own, so that the next note does not take it away.
const offers = h("div", {role: "status"});
const spoken = h("div", {class: "unseen", role: "status"});
/** @type {(() => unknown) | undefined} */
let onLapse;
export const toasts = h("div", {class: "toasts"}, notes, offers, spoken);

/**
 * @param {string} text
 * @param {"done" | "warning"} kind
 */
export function toast(text, kind = "done") {
  const note = h("div", {class: `toast ${kind}`}, icon(kind), h("span", {}, text));
  fill(notes, note);
  setTimeout(() => note.remove(), kind === "done" ? SHOWN_MS : ERROR_SHOWN_MS);
}

/** @param {unknown} error */
export function toastError(error) {
  toast(explain(error), "warning");
}

/**
 * It stays until it is used, closed or replaced, or the view is left: reaching it by keyboard takes time.
 * @param {string} text
 * @param {() => Promise<unknown>} undo
 * @param {() => unknown} [lapse] called if the offer goes unused
 */
export function offerUndo(text, undo, lapse) {
  withdrawOffer();
  onLapse = lapse;
  const onclick = () => {
    onLapse = undefined;
    withdrawOffer();
    undo().catch(toastError);
  };
  fill(
    offers,
    h(
      "div",
      {class: "toast"},
      h("span", {}, text),
      h("button", {type: "button", onclick}, "Undo"),
      h("button", {type: "button", "aria-label": "Dismiss", onclick: withdrawOffer}, icon("close")),
    ),
  );
}

export function withdrawOffer() {
  fill(offers);
  onLapse?.();
  onLapse = undefined;
}

/**
 * For a change that the eye sees by itself.
 * @param {string} text
 */
export function announce(text) {
  fill(spoken, h("span", {}, text));
}
