// One slide in the list.
import {describeWhen, hasEnded, missesItsDays} from "../../core/calendar.js";
import {h} from "../../core/dom.js";
import {fileAdvice} from "../../core/problems.js";
import {holdLabel, transitionLabel} from "../../core/words.js";
import {lazyPicture} from "../../parts/lazy-picture.js";
import {button, rowBody, toggle} from "../../parts/widgets.js";
import {switchSlides} from "./actions.js";

/** @type {Record<Slide["kind"], {label: string, icon: import("../../parts/icons.js").IconName}>} */
export const KINDS = {
  picture: {label: "Picture", icon: "picture"},
  video: {label: "Video", icon: "video"},
  pdf: {label: "PDF", icon: "document"},
};

/** @typedef {"browse" | "reorder" | "select"} Mode */

/**
 * What a row is drawn from.
 * @typedef {object} Row
 * @property {Slide} slide
 * @property {Mode} mode
 * @property {string} hold the playlist's
 * @property {boolean} writable
 * @property {boolean} due within its days, hours and dates just now
 * @property {boolean} last in its folder
 */

/**
 * @typedef {object} RowActions
 * @property {(slide: Slide) => void} edit
 * @property {(slide: Slide, place: object) => Promise<void>} move
 * @property {Set<string>} selected the paths
 * @property {() => void} recheck called if a thumbnail fails, since the server then knows why
 */

/** @param {Row} row */
function detail({slide, hold, due}) {
  const keys = {...slide.inherited, ...slide.keys};
  if (slide.problem) return h("span", {class: "trouble"}, fileAdvice(slide.problem));
  if (keys.enabled === "no") return "Switched off";
  if (hasEnded(keys)) return "Its last day has passed";
  if (missesItsDays(keys)) return h("span", {class: "trouble"}, "Never plays: none of its days is within its dates.");
  const when = describeWhen(keys);
  return [
    !due && "Not now",
    slide.kind !== "picture" && KINDS[slide.kind].label,
    (keys.hold || (slide.kind !== "video" && !when.length)) && holdLabel(keys.hold ?? hold),
    slide.keys.transition && transitionLabel(slide.keys.transition),
    keys.every && `After every ${keys.every}`,
    ...when,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {Row} row
 * @param {RowActions} actions
 */
function moveButtons({slide, last}, actions) {
  /** @type {[to: string, label: string, icon: import("../../parts/icons.js").IconName, atEnd: boolean][]} */
  const moves = [
    ["first", "to the start", "first", slide.position === 0],
    ["up", "earlier", "up", slide.position === 0],
    ["down", "later", "down", last],
    ["last", "to the end", "last", last],
  ];
  return h(
    "div",
    {class: "moves"},
    moves.map(([to, label, icon, atEnd]) => {
      const control = button(`Move ${slide.name} ${label}`, () => actions.move(slide, {to}), {
        icon,
        kind: "round",
        mark: `${to} ${slide.path}`,
      });
      control.ariaDisabled = String(atEnd);
      return control;
    }),
  );
}

/**
 * @param {Row} row
 * @param {RowActions} actions
 */
export function drawRow(row, actions) {
  const {slide, mode, writable} = row;
  const enabled = (slide.keys.enabled ?? slide.inherited.enabled) !== "no";
  const thumb = slide.problem
    ? lazyPicture(null, "warning")
    : lazyPicture(slide.thumbnail, KINDS[slide.kind].icon, actions.recheck);
  const body = rowBody(
    h(
      "span",
      {class: "frame"},
      thumb,
      h("span", {class: "badge on-screen"}, "On screen"),
      mode === "reorder" && h("span", {class: "badge number"}, String(slide.position + 1)),
    ),
    slide.name,
    detail(row),
  );
  const element = h("li", {
    class: `slide ${mode}${enabled ? "" : " off"}`,
    "data-path": slide.path,
    draggable: mode === "reorder" && "true",
  });
  if (mode === "reorder") {
    element.append(h("div", {class: "row"}, body), moveButtons(row, actions));
  } else if (mode === "select") {
    const onchange = () => actions.selected.delete(slide.path) || actions.selected.add(slide.path);
    element.append(
      h(
        "label",
        {class: "row"},
        body,
        h("input", {
          type: "checkbox",
          value: slide.path,
          checked: actions.selected.has(slide.path),
          onchange,
          "data-focus": `select ${slide.path}`,
        }),
      ),
    );
  } else {
    element.append(
      h(
        "button",
        {
          type: "button",
          class: "row",
          "aria-haspopup": "dialog",
          "data-focus": `edit ${slide.path}`,
          onclick: () => actions.edit(slide),
        },
        body,
      ),
    );
    if (writable)
      element.append(toggle(`Play ${slide.name}`, enabled, (on) => switchSlides([slide], on), `switch ${slide.path}`));
  }
  return element;
}
