// The state of the Slides view: which page of which folder is open, and what is selected in it. Only that page is ever
// fetched, so a folder's size does not matter.
import {query, request, RequestError} from "../../core/api.js";
import {oneAtATime} from "../../core/tasks.js";
import {baseName, folderOf} from "../../core/words.js";
import {announce, toast} from "../../parts/toast.js";
import {editSlides} from "./editor.js";
import {editFolder} from "./folders.js";

export const PAGE_SIZE = 60;

export class Browser {
  folder = "";
  find = "";
  offset = 0;
  /** @type {import("./row.js").Mode} */
  mode = "browse";
  /** @type {Set<string>} */
  selected = new Set();
  /** @type {Listing | null} */
  listing = null;
  /** @type {unknown} why the last fetch failed */
  error = null;
  /** @type {((listing: Listing) => void) | null} keeps the open dialog up to date */
  updateDialog = null;

  /** @param {() => void} draw */
  constructor(draw) {
    this.draw = draw;
  }

  url() {
    return (
      `api/slides?folder=${encodeURIComponent(this.folder)}&` +
      query({offset: this.offset, limit: PAGE_SIZE, find: this.find.trim()})
    );
  }

  load = oneAtATime(async () => {
    const url = this.url();
    const outcome = await request("GET", url).then(
      (listing) => ({listing, error: null}),
      (error) => ({error}),
    );
    if (url !== this.url()) return;
    Object.assign(this, outcome);
    // After any other failure, what was last known is still worth seeing.
    if (this.error instanceof RequestError && this.error.code === 404) this.listing = null;
    const {listing} = this;
    if (listing && !this.error && !listing.slides.length && this.offset > 0) {
      this.turnTo(Math.ceil(listing.total / PAGE_SIZE) - 1);
      return;
    }
    if (listing) this.updateDialog?.(listing);
    this.draw();
  });

  /** @param {string} path a folder below the slide folder, or the full path of a file to find */
  async open(path) {
    let [folder, find] = [path, ""];
    if (path.startsWith("/")) {
      const {root} = await request("GET", "api/slides?folder=&limit=1").catch(() => ({root: ""}));
      [folder, find] = [path.startsWith(`${root}/`) ? folderOf(path.slice(root.length + 1)) : "", baseName(path)];
    }
    if (folder !== this.folder || find !== this.find)
      Object.assign(this, {folder, find, offset: 0, listing: null, error: null});
    this.setMode("browse");
    await this.load();
  }

  /** @param {string} text */
  search(text) {
    this.find = text;
    this.turnTo(0);
  }

  /** @param {number} page from 0 */
  turnTo(page) {
    this.offset = Math.max(page, 0) * PAGE_SIZE;
    this.selected.clear();
    return this.load();
  }

  /** @param {import("./row.js").Mode} mode */
  setMode(mode) {
    this.mode = mode;
    this.selected.clear();
    this.draw();
  }

  selection() {
    return this.listing?.slides.filter(({path}) => this.selected.has(path)) ?? [];
  }

  /** Selects the whole page, or nothing if that is selected already. */
  selectAll() {
    const slides = this.listing?.slides ?? [];
    if (this.selection().length === slides.length) this.selected.clear();
    else for (const {path} of slides) this.selected.add(path);
    this.draw();
  }

  /**
   * Moves a slide, and follows it to another page.
   * @param {Slide} slide
   * @param {object} place
   */
  async move(slide, place) {
    const wasAutomatic = !["listed", "name"].includes(this.listing?.order ?? "");
    const {position} = await request("POST", "api/files/order", {path: slide.path, ...place});
    await (this.find ? this.load() : this.turnTo(Math.floor(position / PAGE_SIZE)));
    announce(`${slide.name} is now number ${position + 1}.`);
    if (wasAutomatic) toast("These slides now play in your own order. Choose another under Order to go back.");
  }

  /** @param {Slide[]} slides */
  edit(slides) {
    const {closed, update} = editSlides(slides, this.listing?.writable ?? false);
    this.keepUpToDate(closed, (listing) => update(listing.slides));
  }

  editFolder() {
    if (!this.listing) return;
    const {closed, update} = editFolder(this.listing);
    this.keepUpToDate(closed, update);
  }

  /**
   * @param {Promise<void>} closed
   * @param {(listing: Listing) => void} update
   */
  async keepUpToDate(closed, update) {
    this.updateDialog = update;
    await closed;
    if (this.updateDialog === update) this.updateDialog = null;
  }
}
