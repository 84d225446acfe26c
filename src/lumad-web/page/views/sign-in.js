// First-time setup and signing in. It covers the page, so what was being typed when a session ended is still there.
import {request, RequestError} from "../core/api.js";
import {fill, h} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {labelled, passwordBox} from "../parts/fields.js";
import {errorLine, whileBusy} from "../parts/widgets.js";

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {string} about
 * @property {HTMLElement[]} fields
 * @property {string} action
 * @property {() => Promise<unknown>} send
 * @property {string} refusal what a 403 means
 * @property {HTMLInputElement} refused the box that it concerns
 * @property {HTMLElement} help
 */

/**
 * @param {string} code from the QR code's address, or empty
 * @returns {Step}
 */
function setupStep(code) {
  const digits = h("input", {
    type: "text",
    name: "code",
    class: "code",
    inputmode: "numeric",
    autocomplete: "one-time-code",
    value: code,
  });
  const password = passwordBox("New password", "new-password");
  return {
    title: "Set up your sign",
    about: "Choose a password. Everyone who changes this sign will use it.",
    fields: [labelled("Code on the sign’s screen", digits), password.element],
    action: "Get started",
    send() {
      if (!digits.value.trim()) throw new Error("Type the code that the sign’s screen shows.");
      if ([...password.input.value].length < 8) throw new Error("The password needs at least 8 characters.");
      return request("POST", "api/setup", {code: digits.value, password: password.input.value});
    },
    refusal: "That is not the code on the screen. Check each digit, and try again.",
    refused: digits,
    help: help("No code on the screen?", "The code shows only while the sign has no slides."),
  };
}

/**
 * @param {boolean} again
 * @returns {Step}
 */
function loginStep(again) {
  const password = passwordBox("Password", "current-password");
  return {
    title: "Sign in",
    about: again ? "You have been signed out. Sign in to go on where you were." : "Enter the password for this sign.",
    fields: [password.element],
    action: "Sign in",
    send() {
      if (!password.input.value) throw new Error("Type the password first.");
      return request("POST", "api/login", {password: password.input.value});
    },
    refusal: "That is not the password. Please try again.",
    refused: password.input,
    help: help("Forgotten the password?", "Your slides are safe."),
  };
}

/**
 * @param {string} question
 * @param {string} answer
 */
function help(question, answer) {
  return h(
    "details",
    {},
    h("summary", {}, question),
    h("p", {}, `${answer} Whoever installed it can set a password by typing this on the sign’s computer:`),
    h("code", {}, "sudo lumad-web --set-password"),
  );
}

/**
 * Resolves once the person is signed in.
 * @param {Session} session
 * @param {{code?: string, again?: boolean}} options
 * @returns {Promise<void>}
 */
export function signIn(session, {code = "", again = false}) {
  const dialog = h("dialog", {class: "gate", "aria-labelledby": "gate-title"});
  let done = false;

  /** @param {boolean} setup */
  function draw(setup, complaint = "") {
    const step = setup ? setupStep(code) : loginStep(again);
    const error = errorLine();
    const submit = h("button", {class: "button primary large"}, step.action);
    const send = async () => {
      fill(error);
      await step.send();
      done = true;
      dialog.close();
    };
    const report = (/** @type {unknown} */ cause) => {
      const answer = cause instanceof RequestError ? cause.code : 0;
      if (answer === 409)
        return draw(!setup, setup ? "Someone has just set this sign up. Ask them for the password." : "");
      fill(error, answer === 403 ? step.refusal : explain(cause));
      if (answer === 403) step.refused.select();
    };
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      whileBusy(submit, send, report);
    };
    fill(
      dialog,
      h(
        "form",
        {class: "card", onsubmit},
        h("p", {class: "brand"}, h("img", {src: "icon.svg", alt: ""}), session.host),
        h("div", {}, h("h2", {id: "gate-title"}, step.title), h("p", {class: "muted"}, step.about)),
        // Password managers file the password under this name.
        h("input", {type: "text", autocomplete: "username", value: session.host, hidden: true}),
        step.fields,
        error,
        submit,
        step.help,
      ),
    );
    fill(error, complaint);
    [...dialog.querySelectorAll("input")].find((input) => !input.value)?.focus();
  }

  document.body.append(dialog);
  dialog.showModal();
  draw(session.needs_setup);
  dialog.addEventListener("cancel", (event) => event.preventDefault());
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      // Browsers close a dialog on the second Escape, whatever the page says.
      if (!done) return dialog.showModal();
      dialog.remove();
      resolve();
    }),
  );
}
