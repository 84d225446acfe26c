// The small pieces that every view is made of.
import {h, newId} from "../core/dom.js";
import {icon} from "./icons.js";
import {toastError} from "./toast.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** @typedef {import("./icons.js").IconName} IconName */

/**
 * Runs a control's action once at a time, and reports its failure. A disabled control would lose the focus, so it is
 * only marked as busy.
 * @param {Element} control
 * @param {() => unknown} action
 * @param {(error: unknown) => void} report
 */
export async function whileBusy(control, action, report = toastError) {
  if (control.ariaBusy === "true" || control.ariaDisabled === "true") return;
  control.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    report(error);
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: IconName, kind?: string, spoken?: string, mark?: string, report?: (error: unknown) => void}} options
 *   `kind` holds classes; with "round" only the icon shows. `spoken` is a fuller label, `mark` the `data-focus`.
 */
export function button(label, action, {icon: picture, kind = "", spoken, mark, report} = {}) {
  const round = kind.includes("round");
  const element = h(
    "button",
    {
      type: "button",
      class: `button ${kind}`,
      "aria-label": spoken ?? (round && label),
      title: round && label,
      "data-focus": mark,
    },
    picture && icon(picture),
    !round && h("span", {}, label),
  );
  element.addEventListener("click", () => whileBusy(element, action, report));
  return element;
}

/**
 * A button that opens the file picker, or with `capture` the camera.
 * @param {string} label
 * @param {(files: File[]) => unknown} take
 * @param {Parameters<typeof button>[2]} look
 * @param {{accept?: string, multiple?: boolean, capture?: string}} attributes
 */
export function fileButton(label, take, look, attributes) {
  const input = h("input", {type: "file", hidden: true, ...attributes});
  const opener = button(label, () => input.click(), look);
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) whileBusy(opener, () => take(files), look?.report);
  });
  return [opener, input];
}

/**
 * An on/off switch that acts at once, and goes back if that fails.
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => Promise<unknown>} action
 * @param {string} mark
 */
export function toggle(label, checked, action, mark) {
  const input = h("input", {type: "checkbox", role: "switch", "aria-label": label, checked, "data-focus": mark});
  input.addEventListener("change", () =>
    action(input.checked).catch((error) => {
      input.checked = checked;
      toastError(error);
    }),
  );
  return h("label", {class: "switch"}, input);
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function card(title, ...children) {
  const id = newId();
  return h("section", {class: "card", "aria-labelledby": id}, h("h2", {id}, title), ...children);
}

/**
 * @param {string} title
 * @param {string} [about]
 * @param {...(Child | Child[])} actions
 */
export function heading(title, about, ...actions) {
  return h(
    "header",
    {class: "heading"},
    h("div", {}, h("h1", {tabindex: -1}, title), about && h("p", {class: "muted"}, about)),
    actions.length > 0 && h("div", {class: "buttons"}, ...actions),
  );
}

/**
 * @param {"info" | "warning" | "danger"} kind
 * @param {IconName} picture
 * @param {string} title
 * @param {string} [text]
 * @param {Child} [action]
 */
export function notice(kind, picture, title, text, action) {
  return h(
    "div",
    {class: `notice ${kind}`},
    icon(picture),
    h("div", {class: "words"}, h("strong", {}, title), text && h("p", {}, text)),
    action,
  );
}

/**
 * What stands in for a list with nothing in it.
 * @param {IconName} picture
 * @param {string} title
 * @param {string} text
 * @param {Child} [action]
 */
export function empty(picture, title, text, action) {
  return h("div", {class: "empty"}, icon(picture), h("strong", {}, title), h("p", {}, text), action);
}

/**
 * The inside of a list's row: a picture, and a title over a line of detail.
 * @param {Child} picture
 * @param {string} title
 * @param {Child} detail
 */
export function rowBody(picture, title, detail) {
  return [picture, h("span", {class: "words"}, h("strong", {}, title), detail && h("small", {}, detail))];
}

/** @param {IconName} picture */
export function tile(picture) {
  return h("span", {class: "tile"}, icon(picture));
}

export function fixedNote() {
  return h("small", {class: "fixed"}, icon("lock"), "Fixed by whoever installed the sign");
}

/** A line that says what went wrong with a form, and takes no room until then. */
export function errorLine() {
  return h("p", {class: "error", role: "alert"});
}
