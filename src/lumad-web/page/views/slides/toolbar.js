// The tools above the list, and those that replace them while slides are reordered or selected.
import {focusMarked, h, setText} from "../../core/dom.js";
import {playlistAround} from "../../core/settings.js";
import {selectField} from "../../parts/fields.js";
import {Form} from "../../parts/form.js";
import {icon} from "../../parts/icons.js";
import {toast, toastError} from "../../parts/toast.js";
import {button} from "../../parts/widgets.js";
import {deleteWithUndo, nameOf, switchSlides} from "./actions.js";
import {moveSlides} from "./editor.js";
import {newFolder, setOrder} from "./folders.js";

const SEARCH_FROM = 12;
/** @type {import("../../parts/fields.js").Choice[]} */
const ORDERS = [
  ["listed", "My own order"],
  ["name", "By name"],
  ["newest", "Newest first"],
  ["taken", "By the date taken"],
  ["shuffle", "Shuffled"],
];

/** @param {import("./browser.js").Browser} browser */
export function toolbar(browser) {
  const enter = (/** @type {import("./row.js").Mode} */ mode) => () => {
    const left = browser.mode;
    browser.setMode(mode);
    focusMarked(mode === "browse" ? `start ${left}` : `end ${mode}`);
  };

  const find = h("input", {
    type: "search",
    placeholder: "Find a slide",
    "aria-label": "Find a slide",
    autocapitalize: "off",
  });
  find.addEventListener("input", () => browser.search(find.value));
  const search = h("span", {class: "search"}, icon("search"), find);
  const reorder = button("Reorder", enter("reorder"), {kind: "quiet", icon: "reorder", mark: "start reorder"});
  const select = button("Select", enter("select"), {kind: "quiet", icon: "done", mark: "start select"});
  const make = button("New folder", () => newFolder(browser.folder), {kind: "quiet", icon: "folder"});

  const form = new Form();
  const order = form.add(
    selectField("order", "Order", () => {
      const given = playlistAround(browser.folder)?.keys.order;
      return ORDERS.filter(([value]) => !given?.fixed || value === given.value || value === "listed");
    }),
  );
  order.addEventListener("change", () =>
    form
      .save((changes) => setOrder(browser.folder, changes.order ?? "name"))
      .catch(toastError)
      .then(browser.load),
  );

  const advice = h("small", {class: "muted wide"});

  const tally = h("strong", {role: "status"});
  const all = button("All", () => browser.selectAll(), {kind: "link", spoken: "Select all on this page"});
  const flip = (/** @type {boolean} */ enabled) => async () => {
    const slides = browser.selection();
    await switchSlides(slides, enabled);
    toast(`${nameOf(slides)} switched ${enabled ? "on" : "off"}.`);
  };
  const bulk = [
    button("On", flip(true), {spoken: "Switch on"}),
    button("Off", flip(false), {spoken: "Switch off"}),
    button("Settings", () => browser.edit(browser.selection()), {spoken: "Settings of the selected slides"}),
    button("Move", () => moveSlides(browser.selection())),
    button("Delete", () => deleteWithUndo(browser.selection()).then(enter("browse")), {kind: "destructive"}),
  ];
  const done = (/** @type {string} */ mode) => button("Done", enter("browse"), {kind: "primary", mark: `end ${mode}`});

  const bars = {
    browse: h("div", {class: "toolbar"}, search, h("div", {class: "tools"}, reorder, select, make)),
    reorder: h(
      "div",
      {class: "toolbar card mode"},
      order,
      done("reorder"),
      advice,
    ),
    select: h(
      "div",
      {class: "toolbar card mode"},
      h("div", {class: "buttons grow"}, tally, all),
      done("select"),
      h("div", {class: "buttons wide"}, bulk),
    ),
  };

  function draw() {
    const {listing, mode} = browser;
    for (const [name, bar] of Object.entries(bars)) bar.hidden = name !== mode || !listing;
    if (!listing) return;
    if (find.value !== browser.find) find.value = browser.find;
    search.hidden = listing.total < SEARCH_FROM && !browser.find && document.activeElement !== find;
    make.hidden = !listing.writable;
    select.hidden = !listing.writable || listing.total === 0;
    reorder.hidden = !listing.writable || (listing.total < 2 && !browser.find);
    form.fill({order: listing.order});
    setText(
      advice,
      listing.order === "shuffle"
        ? "They are listed by name, and play shuffled. Moving one ends the shuffling."
        : "Use the arrows, or hold a slide and drag it.",
    );
    const selected = browser.selection().length;
    setText(tally, `${selected} selected`);
    for (const control of bulk) control.ariaDisabled = String(!selected);
  }
  return {elements: Object.values(bars), draw};
}
