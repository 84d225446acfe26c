// Modal dialogs: sheets from below on a phone. The browser keeps the focus inside, and closes them on Escape.
import {fill, focusMarked, h, newId} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {button, errorLine, whileBusy} from "./widgets.js";

/** @typedef {import("../core/dom.js").Child} Child */

export class Dialog {
  /** @param {string} title */
  constructor(title) {
    const id = newId();
    const ended = new AbortController();
    /** Aborted once the dialog has closed. */
    this.signal = ended.signal;
    this.title = h("h2", {id, tabindex: -1}, title);
    this.body = h("div", {class: "dialog-body"});
    this.error = errorLine();
    this.buttons = h("div", {class: "buttons"});
    this.form = h(
      "form",
      {novalidate: true, onsubmit: (event) => event.preventDefault()},
      h(
        "header",
        {},
        this.title,
        button("Close", () => this.close(), {icon: "close", kind: "round quiet"}),
      ),
      this.body,
      h("footer", {}, this.error, this.buttons),
    );
    this.element = h("dialog", {class: "sheet", "aria-labelledby": id}, this.form);
    const opener = document.activeElement;
    /** @type {Promise<void>} */
    this.closed = new Promise((resolve) =>
      this.element.addEventListener("close", () => {
        this.element.remove();
        ended.abort();
        returnFocus(opener);
        resolve();
      }),
    );
  }

  /** @param {unknown} error */
  report = (error) => fill(this.error, explain(error));

  /**
   * A button whose action closes the dialog, or else leaves it open with the reason.
   * @param {string} label
   * @param {() => unknown} action
   * @param {Parameters<typeof button>[2]} [look]
   */
  button(label, action, look) {
    return button(label, () => this.finish(action), {...look, report: this.report});
  }

  /**
   * The same, for the button that Enter presses.
   * @param {string} label
   * @param {() => unknown} action
   */
  submit(label, action, kind = "primary") {
    const element = h("button", {class: `button ${kind}`}, label);
    this.form.addEventListener("submit", () => whileBusy(element, () => this.finish(action), this.report));
    return element;
  }

  cancel(label = "Cancel") {
    return button(label, () => this.close());
  }

  /** @param {() => unknown} action */
  async finish(action) {
    fill(this.error);
    await action();
    this.close();
  }

  /**
   * @param {(Child | Child[])[]} content
   * @param {Child[]} buttons
   */
  show(content, buttons) {
    fill(this.body, ...content);
    fill(this.buttons, buttons);
    document.body.append(this.element);
    this.element.showModal();
    // A long form starts at its title, so that a phone's keyboard does not cover it.
    const first = this.body.querySelector("[autofocus]");
    (first instanceof HTMLElement ? first : this.title).focus();
  }

  close() {
    this.element.close();
  }
}

/**
 * The control that opened a dialog may have been drawn again since, or have gone.
 * @param {Element | null} opener
 */
function returnFocus(opener) {
  if (opener?.isConnected || document.querySelector("dialog[open]")) return;
  if (!focusMarked(opener?.getAttribute("data-focus") ?? "")) document.querySelector("h1")?.focus();
}

/**
 * Asks before something that cannot be undone.
 * @param {string} title
 * @param {string} text
 * @param {string} label
 * @param {() => unknown} action
 */
export function askFirst(title, text, label, action) {
  const dialog = new Dialog(title);
  dialog.show([h("p", {}, text)], [dialog.cancel(), dialog.submit(label, action, "danger")]);
}
