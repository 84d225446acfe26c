// The general kinds of field for a Form.
import {fill, h, newId} from "../core/dom.js";
import {icon} from "./icons.js";

/** @typedef {import("./form.js").Field} Field */
/** @typedef {[value: string, label: string]} Choice */

/** Stands for a key's value where several slides are edited at once, and they differ in it. */
export const MIXED = "Different for each";

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function labelled(label, control, hint) {
  control.id = newId();
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h(
    "div",
    {class: "field"},
    h("label", {for: control.id}, label),
    control instanceof HTMLSelectElement ? h("span", {class: "select"}, control, icon("down")) : control,
    hint && h("small", {id: `${control.id}-hint`}, hint),
  );
}

/**
 * @param {string} label
 * @param {HTMLInputElement} input
 */
export function checkbox(label, input) {
  input.type = "checkbox";
  return h("label", {class: "check"}, input, label);
}

/**
 * A value that is none of the choices, as from a hand-written file, is offered beside them.
 * @param {string} key
 * @param {string} label
 * @param {Choice[] | (() => Choice[])} choices
 * @param {{hint?: string, unset?: string, describe?: (value: string) => string}} options
 *   `unset` is the choice that holds while the key is not set.
 * @returns {Field}
 */
export function selectField(key, label, choices, {hint, unset = "", describe = (value) => value} = {}) {
  const select = h("select", {name: key});
  let drawn = "";
  return {
    element: labelled(label, select, hint),
    get: () => ({[key]: select.value}),
    set(values) {
      const value = values[key] || unset;
      const all = [...(typeof choices === "function" ? choices() : choices)];
      if (!all.some(([known]) => known === value)) all.push([value, value === MIXED ? MIXED : describe(value)]);
      // New options would close the list under a finger.
      if (drawn !== JSON.stringify(all))
        fill(
          select,
          all.map(([known, text]) => h("option", {value: known}, text)),
        );
      drawn = JSON.stringify(all);
      if (select.value !== value) select.value = value;
    },
  };
}

/**
 * @param {string} key
 * @param {string} label
 * @param {{hint?: string, missing?: string, attributes?: import("../core/dom.js").Attributes}} options
 *   `missing` is what to say if it is left empty.
 * @returns {Field}
 */
export function textField(key, label, {hint, missing, attributes} = {}) {
  const input = h("input", {type: "text", name: key, dir: "auto", autocomplete: "off", ...attributes});
  return {
    element: labelled(label, input, hint),
    get: () => ({[key]: input.value.trim()}),
    set: (values) => (input.value = values[key] ?? ""),
    fault: () => !input.value.trim() && (missing ?? false),
  };
}

/**
 * Radio buttons. A value that is none of the choices leaves them all clear, and is kept.
 * @param {string} key
 * @param {string} label
 * @param {Choice[]} choices
 * @param {{look?: "segments" | "swatches" | "places", unset?: string}} options
 *   The values of swatches are colours. Their labels, and those of places, are only spoken.
 * @returns {Field}
 */
export function radioField(key, label, choices, {look = "segments", unset = ""} = {}) {
  const name = newId();
  const inputs = choices.map(([value]) => h("input", {type: "radio", name, value}));
  const options = choices.map(([value, text], index) => {
    const face = h("span", {class: "face"}, look === "segments" ? text : h("span", {class: "unseen"}, text));
    if (look === "swatches") face.style.setProperty("--swatch", value);
    return h("label", {title: look !== "segments" && text}, inputs[index], face);
  });
  let given = "";
  return {
    element: h("fieldset", {class: "field"}, h("legend", {}, label), h("div", {class: `radios ${look}`}, options)),
    get: () => ({[key]: inputs.find((input) => input.checked)?.value ?? given}),
    set(values) {
      given = values[key] || unset;
      for (const input of inputs) input.checked = input.value === given;
    },
  };
}

/**
 * A slider for a percentage.
 * @param {string} key
 * @param {string} label
 * @param {{min: number, max: number, step?: number, unset: string, hint?: string}} options
 * @returns {Field}
 */
export function percentField(key, label, {min, max, step = 1, unset, hint}) {
  const input = h("input", {type: "range", name: key, min, max, step});
  const shown = h("span", {class: "amount", "aria-hidden": "true"});
  let value = "";
  const show = (/** @type {string} */ text) => {
    value = text;
    shown.textContent = input.ariaValueText = /^\d+$/.test(text) ? `${text} pixels` : text;
    input.style.setProperty("--filled", `${((input.valueAsNumber - min) / (max - min)) * 100}%`);
  };
  input.addEventListener("input", () => show(`${input.value}%`));
  const element = labelled(label, input, hint);
  element.classList.add("slider");
  input.before(shown);
  return {
    element,
    get: () => ({[key]: value}),
    set(values) {
      const text = values[key] || unset;
      input.value = String(parseFloat(text.endsWith("%") ? text : unset));
      show(text);
    },
  };
}

/**
 * A password box with a way to see what was typed.
 * @param {string} label
 * @param {"current-password" | "new-password"} autocomplete
 */
export function passwordBox(label, autocomplete) {
  const input = h("input", {
    type: "password",
    name: autocomplete,
    autocomplete,
    autocapitalize: "off",
    spellcheck: "false",
  });
  const element = labelled(label, input, autocomplete === "new-password" ? "At least 8 characters." : undefined);
  const reveal = h(
    "button",
    {type: "button", "aria-label": `Show ${label.toLowerCase()}`, "aria-pressed": "false"},
    "Show",
  );
  reveal.addEventListener("click", () => {
    const hidden = input.type === "text";
    input.type = hidden ? "password" : "text";
    reveal.ariaPressed = String(!hidden);
    reveal.textContent = hidden ? "Show" : "Hide";
  });
  const box = h("span", {class: "password"});
  input.replaceWith(box);
  box.append(input, reveal);
  return {element, input};
}
