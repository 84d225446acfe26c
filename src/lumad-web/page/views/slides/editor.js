// The dialogs for one slide or several: their settings, name and folder.
import {request} from "../../core/api.js";
import {h} from "../../core/dom.js";
import {fileAdvice} from "../../core/problems.js";
import {refreshStatus} from "../../core/sign.js";
import {count, fileSize, folderOf} from "../../core/words.js";
import {Dialog} from "../../parts/dialog.js";
import {MIXED, selectField, textField} from "../../parts/fields.js";
import {Form} from "../../parts/form.js";
import {lazyPicture} from "../../parts/lazy-picture.js";
import {fitField, holdField, motionField, soundField, usualLook} from "../../parts/look-fields.js";
import {toast} from "../../parts/toast.js";
import {transitionField} from "../../parts/transition-picker.js";
import {WHEN_KEYS, whenFields} from "../../parts/when-fields.js";
import {button, notice} from "../../parts/widgets.js";
import {changeFiles, deleteWithUndo, joinPath, nameOf, setKeys} from "./actions.js";
import {KINDS} from "./row.js";

/** @typedef {import("../../parts/fields.js").Choice} Choice */

/**
 * The keys that the slides agree on. Days and hours that come from the folder show as the slide's own.
 * @param {Slide[]} slides
 */
function sharedValues(slides) {
  /** @type {Values} */
  const shared = {};
  for (const key of new Set(slides.flatMap(({keys, inherited}) => Object.keys({...keys, ...inherited})))) {
    const when = WHEN_KEYS.includes(key);
    const values = new Set(slides.map(({keys, inherited}) => keys[key] ?? ((when && inherited[key]) || "")));
    shared[key] = values.size === 1 ? [...values][0] : when ? "" : MIXED;
  }
  return shared;
}

/**
 * Unsetting a day or an hour would only bring the folder's back, so there "always" is spelt out.
 * @param {Changes} changes
 * @param {{inherited: Values}[]} slides
 */
export function overFolder(changes, slides) {
  const always = {days: "daily", from: "0:00", until: "24:00", dates: "01-01..12-31"};
  for (const [key, value] of Object.entries(always)) {
    if (changes[key] === null && slides.some(({inherited}) => key in inherited)) changes[key] = value;
  }
  return changes;
}

function everyField() {
  const label = (/** @type {string} */ every) => (every === "1" ? "After every slide" : `After every ${every} slides`);
  /** @type {Choice[]} */
  const choices = ["1", "2", "3", "5", "10"].map((every) => [every, label(every)]);
  return selectField("every", "How often", [["", "Once in each round"], ...choices], {describe: label});
}

/** @param {Slide} slide one that has a problem */
function adviceFor({problem, mistakes}) {
  const lines = Object.entries(mistakes).map(([key, value]) => `“${key} = ${value}”`);
  const mend = lines.length ? ` Set them below, and Save. That replaces ${lines.join(" and ")}.` : "";
  return fileAdvice(problem ?? "") + mend;
}

/**
 * @param {Slide} slide
 * @param {Dialog} dialog
 * @param {() => Promise<void>} save
 * @param {boolean} writable
 */
function summary(slide, dialog, save, writable) {
  const kind = KINDS[slide.kind];
  const show = async () => {
    await save();
    const {role} = await request("POST", "api/files/show", {path: slide.path});
    refreshStatus();
    const part = role === "message" && slide.kind === "pdf" ? "The first page of " : "";
    toast(`${part}${nameOf([slide])} is going on the screen.`);
  };
  const then = (/** @type {() => unknown} */ next) => async () => {
    await dialog.finish(save);
    await dialog.closed;
    next();
  };
  return [
    slide.problem && notice("danger", "warning", "This file does not play properly", adviceFor(slide)),
    h(
      "div",
      {class: "slide-summary"},
      lazyPicture(slide.thumbnail, kind.icon),
      h(
        "div",
        {class: "stack tight"},
        h("small", {class: "muted"}, `${kind.label} · ${fileSize(slide.size)}`),
        dialog.button("Show now", show, {icon: "play"}),
        h(
          "div",
          {class: "buttons", hidden: !writable},
          button(
            "Rename",
            then(() => renameSlide(slide)),
            {kind: "link", report: dialog.report},
          ),
          button(
            "Move",
            then(() => moveSlides([slide])),
            {kind: "link", spoken: "Move to a folder", report: dialog.report},
          ),
        ),
      ),
    ),
  ];
}

/**
 * @param {Slide[]} slides
 * @param {boolean} writable
 * @returns {{closed: Promise<void>, update: (listed: Slide[]) => void}} `update` takes in other people's changes
 */
export function editSlides(slides, writable) {
  const [first] = slides;
  const one = slides.length === 1;
  const dialog = new Dialog(one ? first.name : count(slides.length, "slide"));
  const form = new Form();
  const usual = {...usualLook(folderOf(first.path)), ...first.inherited};
  const videos = slides.filter(({kind}) => kind === "video").length;
  if (videos === slides.length && !first.inherited.hold) usual.hold = "the whole video";
  const save = (/** @type {Changes} */ more = {}) => setKeys(slides, {...more, ...overFolder(form.changes(), slides)});
  const mending = Object.fromEntries(Object.keys(one ? first.mistakes : {}).map((key) => [key, null]));

  dialog.show(
    [
      one && summary(first, dialog, () => save(), writable),
      !one && h("p", {class: "muted"}, "Only what you change here is changed, for all of them."),
      form.add(holdField(usual, one && first.kind === "pdf" ? "Show each page for" : undefined)),
      form.add(transitionField(usual)),
      form.add(fitField(usual)),
      videos > 0 && form.add(soundField(usual)),
      whenFields(form, "When it plays"),
      h(
        "details",
        {class: "group"},
        h("summary", {}, "More settings"),
        h(
          "div",
          {class: "stack"},
          one && form.add(textField("caption", "Caption", {hint: "Words along the bottom of the slide."})),
          videos < slides.length && form.add(motionField(usual)),
          form.add(everyField()),
        ),
      ),
    ],
    [
      writable &&
        dialog.button("Delete", () => deleteWithUndo(slides), {icon: "trash", kind: "quiet destructive apart"}),
      dialog.cancel(),
      writable &&
        dialog.submit("Save", async () => {
          await save(mending);
          toast("Saved.");
        }),
    ],
  );

  const update = (/** @type {Slide[]} */ listed) => {
    const fresh = slides.map((slide) => listed.find(({path}) => path === slide.path) ?? slide);
    form.fill(sharedValues(fresh), !writable);
  };
  update([]);
  return {closed: dialog.closed, update};
}

/**
 * @param {string} title
 * @param {string} name as it is so far
 * @param {string} action
 * @param {(name: string) => Promise<unknown>} take
 * @param {HTMLElement[]} more further fields
 */
export function askName(title, name, action, take, more = []) {
  const dialog = new Dialog(title);
  const field = textField("name", "Name", {attributes: {autofocus: true, maxlength: 200}});
  field.set({name});
  dialog.show(
    [field.element, more],
    [
      dialog.cancel(),
      dialog.submit(action, async () => {
        const typed = field.get().name;
        if (!typed) throw new Error("Type a name.");
        if (typed.includes("/")) throw new Error("A name cannot have a / in it.");
        if (typed !== name) await take(typed);
      }),
    ],
  );
}

/** @param {Slide} slide */
function renameSlide(slide) {
  const ending = /\.\w{1,5}$/.exec(slide.name)?.[0] ?? "";
  askName("Rename", slide.name.slice(0, slide.name.length - ending.length), "Rename", (name) =>
    changeFiles("POST", "api/files/move", {
      path: slide.path,
      to: joinPath(folderOf(slide.path), name.endsWith(ending) ? name : name + ending),
    }),
  );
}

/** @param {Slide[]} slides */
export async function moveSlides(slides) {
  /** @type {Folder[]} */
  const folders = (await request("GET", "api/folders")).folders;
  const paths = ["", ...folders.map(({path}) => path)].filter((path) => path !== folderOf(slides[0].path));
  const dialog = new Dialog(`Move ${nameOf(slides)}`);
  if (!paths.length) {
    dialog.show([h("p", {}, "There is no other folder yet. Make one with New folder.")], [dialog.cancel("OK")]);
    return;
  }
  const field = selectField(
    "to",
    "To the folder",
    paths.map((path) => [path, path || "Main slides"]),
    {unset: paths[0]},
  );
  field.set({});
  dialog.show(
    [field.element],
    [
      dialog.cancel(),
      dialog.submit("Move", async () => {
        for (const {path, name} of slides) {
          await changeFiles("POST", "api/files/move", {path, to: joinPath(field.get().to, name), rename: true});
        }
        toast(`${nameOf(slides)} moved.`);
      }),
    ],
  );
}
