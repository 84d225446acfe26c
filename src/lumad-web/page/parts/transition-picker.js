// Moving previews of the transitions, to choose from.
import {request} from "../core/api.js";
import {drawList, fill, h, newId, setText} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {transitionLabel} from "../core/words.js";
import {Dialog} from "./dialog.js";
import {checkbox} from "./fields.js";
import {icon} from "./icons.js";
import {lazyPicture} from "./lazy-picture.js";
import {button, empty, whileBusy} from "./widgets.js";

export class Gallery {
  /** @type {Transition[]} */
  transitions = [];
  chosen = "";
  locked = false;

  /** @param {(name: string) => unknown} pick */
  constructor(pick) {
    this.pick = pick;
    this.moving = h("input", {
      checked: !matchMedia("(prefers-reduced-motion: reduce)").matches,
      onchange: () => this.draw(),
    });
    this.list = h("div", {class: "gallery", role: "group", "aria-label": "Transitions"});
    this.trouble = h("div");
    this.element = h(
      "div",
      {class: "stack tight"},
      checkbox("Play the previews", this.moving),
      this.trouble,
      this.list,
    );
  }

  async load() {
    try {
      /** @type {Transition[]} */
      const all = (await request("GET", "api/transitions")).transitions;
      this.transitions = [...all.filter(({builtin}) => !builtin), ...all.filter(({builtin}) => builtin)];
      fill(this.trouble);
    } catch (error) {
      if (!this.transitions.length) {
        fill(
          this.trouble,
          empty(
            "warning",
            "The transitions could not be fetched",
            explain(error),
            button("Try again", () => this.load()),
          ),
        );
      }
    }
    this.draw();
  }

  draw() {
    const items = this.transitions.map(({name, preview, still}) => ({
      name,
      url: this.moving.checked ? preview : still,
    }));
    drawList(this.list, items.length ? [...items, {name: "random", url: ""}] : [], ({name, url}) => {
      const choice = h(
        "button",
        {type: "button", class: "choice", value: name, "data-focus": `transition ${name}`},
        lazyPicture(url, url ? "transition" : "reorder"),
        h("span", {}, transitionLabel(name)),
        icon("done"),
      );
      choice.addEventListener("click", () => whileBusy(choice, () => this.pick(name)));
      return choice;
    });
    for (const choice of this.list.querySelectorAll("button")) {
      choice.ariaPressed = String(choice.value === this.chosen);
    }
  }
}

/**
 * @param {Values} usual
 * @returns {import("./form.js").Field}
 */
export function transitionField(usual) {
  const usualLabel = `As usual (${transitionLabel(usual.transition).toLowerCase()})`;
  const [labelId, valueId] = [newId(), newId()];
  const shown = h("span", {id: valueId});
  let value = "";
  const set = (/** @type {string} */ name) => {
    value = name;
    setText(shown, name ? transitionLabel(name) : usualLabel);
  };
  const onclick = () => {
    const dialog = new Dialog("Choose a transition");
    const gallery = new Gallery((name) => dialog.finish(() => set(name)));
    gallery.chosen = value;
    gallery.load();
    dialog.show([gallery.element], [dialog.cancel(), dialog.button(usualLabel, () => set(""))]);
  };
  return {
    element: h(
      "div",
      {class: "field"},
      h("span", {class: "label", id: labelId}, "Transition"),
      h(
        "button",
        {
          type: "button",
          class: "picker",
          "aria-labelledby": `${labelId} ${valueId}`,
          "aria-haspopup": "dialog",
          onclick,
        },
        shown,
        icon("right"),
      ),
    ),
    get: () => ({transition: value}),
    set: (values) => set(values.transition ?? ""),
  };
}
