// Slides: a folder's files in the order in which they play, and its subfolders.
import {RequestError} from "../core/api.js";
import {on} from "../core/bus.js";
import {appliesNow} from "../core/calendar.js";
import {drawList, h, setText} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {playlistAround} from "../core/settings.js";
import {sign} from "../core/sign.js";
import {oneAtATime, sleep} from "../core/tasks.js";
import {addUploads} from "../core/uploads.js";
import {baseName, count, fileSize, folderOf} from "../core/words.js";
import {icon} from "../parts/icons.js";
import {usualLook} from "../parts/look-fields.js";
import {toastError} from "../parts/toast.js";
import {button, empty, fileButton, notice, rowBody, tile} from "../parts/widgets.js";
import {folderLink, joinPath} from "./slides/actions.js";
import {Browser, PAGE_SIZE} from "./slides/browser.js";
import {allowDragging} from "./slides/dragging.js";
import {acceptDrops} from "./slides/dropping.js";
import {describeFolder, folderRole, playFolder} from "./slides/folders.js";
import {drawRow} from "./slides/row.js";
import {toolbar} from "./slides/toolbar.js";
import {uploadPanel} from "./slides/upload-panel.js";

// While files are being copied in, events come faster than a large folder can be listed.
const REST_MS = 700;
const LOW_SPACE = 200e6;
const FOLDERS_SHOWN = 200;

/**
 * @param {Browser} browser
 * @param {(files: {file: File, path: string}[]) => void} upload
 */
function header(browser, upload) {
  const back = h("a", {class: "back"});
  const title = h("h1", {tabindex: -1, dir: "auto"});
  const about = h("p", {class: "muted"});
  const take = (/** @type {File[]} */ files) => upload(files.map((file) => ({file, path: file.name})));
  const adding = h(
    "div",
    {class: "buttons"},
    fileButton("Add slides", take, {icon: "plus", kind: "primary"}, {multiple: true}),
    fileButton("Take a photo", take, {icon: "camera", kind: "touch-only"}, {accept: "image/*", capture: "environment"}),
  );
  const play = button("Play now", () => playFolder(browser.folder), {icon: "play"});
  const options = button("Folder settings", () => browser.editFolder(), {icon: "sliders"});
  const tools = h("div", {class: "buttons"}, play, options);

  function draw() {
    const {folder, listing, find} = browser;
    back.hidden = !folder;
    play.hidden = !folder || !(listing?.total || listing?.folders.length);
    back.href = folderLink(folderOf(folder));
    drawList(back, [baseName(folderOf(folder)) || "Slides"], (name) => h("span", {}, icon("left"), name));
    setText(title, baseName(folder) || "Slides");
    const total = listing && (find ? `${listing.total.toLocaleString()} found` : count(listing.total, "file"));
    setText(
      about,
      listing ? `${total} · ${folder ? describeFolder(folder) : `${fileSize(listing.free)} free`}` : "\u00a0",
    );
    adding.hidden = !listing?.writable;
    // The main slides take their usual look from Settings, unless someone has given their folder its own.
    tools.hidden = !listing?.writable || (!folder && Object.keys(listing.keys).every((key) => key === "order"));
  }
  return {element: h("header", {class: "heading"}, h("div", {}, back, title, about), adding, tools), draw};
}

/**
 * Whether the folder's playlist has only paths outside the slide folder, which the server gives in full.
 * @param {Listing} listing
 */
function playsElsewhere({folder, root}) {
  const lines = playlistAround(folder)?.keys.slide?.value.split("\n");
  return lines?.every((line) => line.startsWith("/") && !root.startsWith(line.split("*")[0]));
}

/**
 * What needs saying above or in place of the list.
 * @param {Browser} browser
 * @returns {[kind: string, text?: string][]}
 */
function remarks({listing, error, find}) {
  if (error instanceof RequestError && error.code === 404) return [["gone"]];
  if (!listing) return [error ? ["failed", explain(error)] : ["loading"]];
  /** @type {[kind: string, text?: string][]} */
  const found = [];
  if (!listing.writable) found.push(["read-only"]);
  else if (listing.free < LOW_SPACE) found.push(["full", fileSize(listing.free)]);
  if (playsElsewhere(listing)) found.push(["elsewhere"]);
  if (listing.errors.length) found.push(["mistake", listing.errors[0]]);
  if (!listing.total && (find || !listing.folders.length)) found.push(find ? ["no-match", find] : ["empty"]);
  return found;
}

/**
 * @param {Browser} browser
 * @param {ReturnType<typeof remarks>[0]} remark
 */
function drawRemark(browser, [kind, text = ""]) {
  switch (kind) {
    case "loading":
      return h("p", {class: "empty loading"}, "Fetching your slides…");
    case "gone":
      return empty(
        "folder",
        "This folder is not there",
        "It may have been renamed or deleted, or be on a drive that is unplugged.",
        browser.folder && h("a", {class: "button", href: "#/slides"}, "Go to Slides"),
      );
    case "failed":
      return empty("warning", "The slides could not be fetched", text, button("Try again", browser.load));
    case "read-only":
      return notice(
        "info",
        "lock",
        "These slides cannot be changed from here",
        "Whoever installed the sign can allow it.",
      );
    case "elsewhere":
      return notice(
        "warning",
        "warning",
        "The sign plays its slides from somewhere else",
        "What you add here does not play with them. Ask whoever installed the sign.",
      );
    case "full":
      return notice(
        "warning",
        "warning",
        "The sign is nearly full",
        `There is room for ${text}. Delete slides that you no longer need.`,
      );
    case "mistake":
      return notice(
        "warning",
        "warning",
        "Some settings of this folder have a mistake",
        `They were written by hand. ${text}`,
      );
    case "no-match":
      return empty("search", `No slide here is called “${text}”`, "Try a part of the name, or look in another folder.");
    default:
      return empty("upload", "No slides yet", "Add photos, videos or PDFs. On a computer you can also drop them here.");
  }
}

/**
 * @param {Browser} browser
 * @param {HTMLElement} list
 */
function pager(browser, list) {
  const number = h("input", {type: "number", inputmode: "numeric", min: 1, "aria-label": "Page"});
  const pages = h("span");
  const turn = async (/** @type {number} */ page) => {
    await browser.turnTo(page);
    window.scrollTo(0, 0);
    list.focus({preventScroll: true});
  };
  number.addEventListener("change", () => turn(Math.floor(number.valueAsNumber) - 1 || 0));
  const back = button("Previous page", () => turn(browser.offset / PAGE_SIZE - 1), {icon: "left", kind: "round"});
  const forth = button("Next page", () => turn(browser.offset / PAGE_SIZE + 1), {icon: "right", kind: "round"});
  const element = h("nav", {class: "pager", "aria-label": "Pages"}, back, h("span", {}, "Page"), number, pages, forth);

  function draw() {
    const [page, last] = [browser.offset / PAGE_SIZE + 1, Math.ceil((browser.listing?.total ?? 0) / PAGE_SIZE)];
    element.hidden = last < 2;
    if (document.activeElement !== number) number.value = String(page);
    setText(pages, `of ${last.toLocaleString()}`);
    back.ariaDisabled = String(page === 1);
    forth.ariaDisabled = String(page >= last);
  }
  return {element, draw};
}

/** @returns {import("../routes.js").View} */
export function create() {
  const browser = new Browser(draw);
  const upload = (/** @type {{file: File, path: string}[]} */ files) =>
    addUploads(files.map(({file, path}) => ({file, path: joinPath(browser.folder, path)})));
  const loadSoon = oneAtATime(() =>
    browser
      .load()
      .then(() => sleep(REST_MS))
      .then(() => undefined),
  );
  const notes = h("div", {class: "stack"});
  const folders = h("ul", {class: "folders", "aria-label": "Folders"});
  const list = h("ul", {class: "slides", "aria-label": "Slides", tabindex: -1});
  const dropHint = h(
    "div",
    {class: "drop-hint", hidden: true},
    empty("upload", "Drop to add", "Photos, videos, PDFs or whole folders"),
  );
  const parts = {header: header(browser, upload), toolbar: toolbar(browser), pager: pager(browser, list)};

  /** @type {import("./slides/row.js").RowActions} */
  const actions = {
    edit: (slide) => browser.edit([slide]),
    move: (slide, place) => browser.move(slide, place),
    selected: browser.selected,
    recheck: loadSoon,
  };
  list.addEventListener("change", parts.toolbar.draw);
  allowDragging(list, (...paths) => {
    const [slide, target] = paths.map((wanted) => browser.listing?.slides.find(({path}) => path === wanted));
    if (!slide || !target) return;
    browser.move(slide, {[slide.position < target.position ? "after" : "before"]: target.path}).catch(toastError);
  });

  function markOnScreen() {
    const now = sign.status;
    const scene = sign.link === "up" && now?.state !== "off" && now?.scene?.replace(/#page=\d+$/, "");

    for (const row of list.querySelectorAll("li")) {
      row.classList.toggle("showing", scene === `${browser.listing?.root}/${row.dataset.path}`);
    }
  }

  function draw() {
    const {listing, mode, find} = browser;
    for (const part of Object.values(parts)) part.draw();
    drawList(notes, remarks(browser), (remark) => drawRemark(browser, remark));
    const subfolders = mode === "browse" ? (listing?.folders ?? []) : [];
    drawList(
      folders,
      subfolders
        .filter(({name}) => name.toLowerCase().includes(find.trim().toLowerCase()))
        .slice(0, FOLDERS_SHOWN)
        .map(({name, path}) => ({name, path, about: folderRole(path)})),
      ({name, path, about}) =>
        h("li", {class: "card"}, h("a", {class: "row", href: folderLink(path)}, rowBody(tile("folder"), name, about))),
    );
    const {hold} = usualLook(browser.folder);
    drawList(
      list,
      listing?.slides.map((slide) => ({
        // A slide's number shows only while reordering. Leaving it out keeps the other rows as they are when one goes.
        slide: mode === "reorder" ? slide : {...slide, position: 0},
        mode,
        hold,
        due: appliesNow({...slide.inherited, ...slide.keys}),
        writable: listing.writable,
        last: mode === "reorder" && !find && slide.position === listing.total - 1,
      })) ?? [],
      (row) => drawRow(row, actions),
    );
    for (const box of list.querySelectorAll("input")) {
      if (mode === "select") box.checked = browser.selected.has(box.value);
    }
    markOnScreen();
  }

  return {
    element: h(
      "div",
      {class: "view"},
      parts.header.element,
      uploadPanel(),
      parts.toolbar.elements,
      notes,
      folders,
      list,
      parts.pager.element,
      dropHint,
    ),
    enter(signal, path) {
      on(["listing", "health", "stale", "files"], loadSoon, signal);
      on(["settings", "status"], draw, signal);
      acceptDrops(dropHint, upload, signal);
      browser.open(path);
    },
  };
}
