// The fields that say when something applies: days, hours and dates.
import {
  datesOf,
  DAY_MINUTES,
  DAY_NAMES,
  DAYS,
  daysOf,
  hoursOf,
  isoDate,
  missesItsDays,
  signTime,
} from "../core/calendar.js";
import {h} from "../core/dom.js";
import {checkbox, labelled} from "./fields.js";

/** @typedef {import("./form.js").Field} Field */

/** @returns {Field} */
function daysField() {
  const inputs = DAYS.map((value, index) => h("input", {type: "checkbox", value, "aria-label": DAY_NAMES[index]}));
  const chosen = () => inputs.filter((input) => input.checked).map((input) => input.value);
  const ticked = (/** @type {Values} */ values) => (values.days === "none" ? [] : daysOf(values));
  return {
    element: h(
      "fieldset",
      {class: "field"},
      h("legend", {}, "Days"),
      h(
        "div",
        {class: "radios days"},
        inputs.map((input, index) => h("label", {}, input, h("span", {class: "face"}, DAY_NAMES[index].slice(0, 3)))),
      ),
    ),
    get: () => ({days: chosen().length === 7 ? "" : chosen().join() || "none"}),
    set: (values) => inputs.forEach((input) => (input.checked = ticked(values).includes(input.value))),
    merge(...versions) {
      const [before, mine, theirs] = versions.map(ticked);
      const kept = DAYS.filter((day) => (mine.includes(day) === before.includes(day) ? theirs : mine).includes(day));
      return {days: kept.join() || "none"};
    },
    fault: () => !chosen().length && "Choose at least one day.",
  };
}

/**
 * A tick box, and controls that show while it is ticked.
 * @param {string} label
 * @param {...HTMLElement} controls
 */
function optional(label, ...controls) {
  const box = h("input");
  const element = h("div", {class: "optional"}, checkbox(label, box), h("div", {class: "pair"}, controls));
  return {box, element};
}

/** @returns {Field} */
function hoursField() {
  const [from, until] = ["from", "until"].map((name) => h("input", {type: "time", name}));
  const note = h("small", {class: "muted wide"}, "That runs past midnight, into the next day.");
  const {box, element} = optional("Only at certain times", labelled("From", from), labelled("Until", until), note);
  const explain = () => (note.hidden = until.value > from.value || until.value === "00:00");
  element.addEventListener("input", explain);
  const clock = (/** @type {number} */ minute) => new Date(minute * 60000).toISOString().slice(11, 16);
  return {
    element,
    get: () =>
      box.checked ? {from: from.value, until: until.value === "00:00" ? "24:00" : until.value} : {from: "", until: ""},
    set(values) {
      const hours = hoursOf(values);
      box.checked = hours[0] > 0 || hours[1] < DAY_MINUTES;
      [from.value, until.value] = box.checked ? hours.map(clock) : ["09:00", "17:00"];
      explain();
    },
    fault: () => box.checked && !(from.value && until.value) && "Fill in both times.",
  };
}

/**
 * @param {Field} days
 * @returns {Field}
 */
function datesField(days) {
  const [first, last] = ["first", "last"].map((name) => h("input", {type: "date", name}));
  const yearly = h("input");
  const {box, element} = optional(
    "Only between certain dates",
    labelled("First day", first),
    labelled("Last day", last),
    checkbox("Every year", yearly),
  );
  return {
    element,
    get: () => ({
      dates: box.checked ? [first, last].map(({value}) => value.slice(yearly.checked ? 5 : 0)).join("..") : "",
    }),
    set(values) {
      const dates = datesOf(values);
      const year = isoDate(signTime()).slice(0, 4);
      // 29 February is a date only in a leap year.
      const whole = (/** @type {string} */ end) => (dates.yearly ? `${end === "02-29" ? 2028 : year}-${end}` : end);
      box.checked = Boolean(values.dates);
      yearly.checked = dates.yearly;
      first.value = whole(dates.first);
      last.value = whole(dates.last);
    },
    fault() {
      if (!box.checked) return false;
      if (yearly.checked) return !(first.value && last.value) && "For every year, fill in both days.";
      if (!first.value && !last.value) return "Fill in the first day, the last day, or both.";
      if (last.value && last.value < first.value) return "The last day is before the first.";
      return missesItsDays({...days.get(), ...this.get()}) && "None of the chosen days falls between those dates.";
    },
  };
}

export const WHEN_KEYS = ["days", "from", "until", "dates"];

/**
 * @param {import("./form.js").Form} form
 * @param {string} title
 */
export function whenFields(form, title) {
  const days = daysField();
  return h(
    "section",
    {class: "group"},
    h("h3", {}, title),
    [days, hoursField(), datesField(days)].map((field) => form.add(field)),
  );
}
