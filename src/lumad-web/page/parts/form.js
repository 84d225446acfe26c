// A form over a section's keys. It knows what the person has changed, so that it sends only that, and so that it
// can take in other people's changes without touching what is being edited.
import {fixedNote} from "./widgets.js";

/**
 * One or more controls for some keys. An empty value is a key that is not set.
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {() => Values} get
 * @property {(values: Values) => void} set
 * @property {() => string | false} [fault] what is wrong with the entry
 * @property {(before: Values, mine: Values, theirs: Values) => Values} [merge] for a value with parts that two people
 *     may each change
 */

export class Form {
  /** @type {Map<Field, Values | null>} each field, with what it read when it was last filled */
  fields = new Map();
  saving = 0;
  /** @type {Promise<unknown>} */
  lastSave = Promise.resolve();

  /** @param {Field} field */
  add(field) {
    this.fields.set(field, null);
    return field.element;
  }

  /**
   * @param {Values} values
   * @param {string[] | boolean} fixed the keys that cannot be changed, or true for all, which need no note then
   */
  fill(values, fixed = []) {
    if (this.saving) return;
    for (const field of this.fields.keys()) {
      const noted = Array.isArray(fixed) && Object.keys(field.get()).some((key) => fixed.includes(key));
      lock(field.element, noted || fixed === true, noted);
      const [before, mine] = [this.fields.get(field), field.get()];
      const edited = !noted && this.changesOf(field).length > 0;
      if (edited && !field.merge) continue;
      field.set(values);
      this.fields.set(field, field.get());
      if (edited && before && field.merge) field.set(field.merge(before, mine, field.get()));
    }
  }

  shown() {
    return [...this.fields.keys()].filter((field) => !field.element.hidden);
  }

  /** @param {Field} field */
  changesOf(field) {
    const before = this.fields.get(field);
    return before ? Object.entries(field.get()).filter(([key, value]) => value !== before[key]) : [];
  }

  /**
   * What has been changed, with null for a key to unset. Throws if an entry is faulty.
   * @returns {Changes}
   */
  changes() {
    const shown = this.shown();
    for (const field of shown) {
      const fault = field.fault?.();
      if (fault) {
        field.element.querySelector("input")?.focus();
        throw new Error(fault);
      }
    }
    return Object.fromEntries(
      shown.flatMap((field) => this.changesOf(field)).map(([key, value]) => [key, value || null]),
    );
  }

  /**
   * For a form that acts at once, with no Save button: sends what has changed since the last call. Until that is done,
   * fill() waits, or it would put the old values back for a moment.
   * @param {(changes: Changes) => Promise<unknown>} send
   */
  async save(send) {
    const changes = this.changes();
    if (!Object.keys(changes).length) return;
    for (const field of this.fields.keys()) this.fields.set(field, field.get());
    this.saving++;
    const run = () => send(changes);
    await (this.lastSave = this.lastSave.then(run, run)).finally(() => this.saving--);
  }

  /** @returns {Values} every key that is set */
  values() {
    return Object.fromEntries(
      this.shown()
        .flatMap((field) => Object.entries(field.get()))
        .filter(([, value]) => value),
    );
  }
}

/**
 * @param {HTMLElement} element
 * @param {boolean} locked
 * @param {boolean} noted
 */
function lock(element, locked, noted) {
  for (const control of element.querySelectorAll("input, select, textarea, button")) {
    control.toggleAttribute("disabled", locked);
  }
  const note = element.querySelector(".fixed");
  if (!noted) note?.remove();
  else if (!note) element.append(fixedNote());
}
