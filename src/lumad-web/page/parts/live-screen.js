// The picture that is on the sign's screen, fetched only while someone can see it.
import {getPicture} from "../core/api.js";
import {on} from "../core/bus.js";
import {drawList, h} from "../core/dom.js";
import {isLive, sign} from "../core/sign.js";
import {oneAtATime} from "../core/tasks.js";
import {icon} from "./icons.js";

const PAUSE_MS = 1000;

/** A picture in the frame of a screen. */
export class ScreenFrame {
  /** @param {string} label */
  constructor(label) {
    this.picture = h("img", {alt: label, hidden: true});
    this.cover = h("div", {class: "cover"});
    this.element = h("div", {class: "screen"}, this.picture, this.cover);
  }

  /** @param {Blob} blob */
  show(blob) {
    URL.revokeObjectURL(this.picture.src);
    this.picture.src = URL.createObjectURL(blob);
    this.picture.hidden = false;
  }

  /** @param {[import("./icons.js").IconName, string] | null} reason why there is no picture to see, if so */
  explain(reason) {
    drawList(this.cover, reason ? [reason] : [], ([picture, text]) => h("p", {}, icon(picture), text));
  }
}

/** @returns {[import("./icons.js").IconName, string] | null} */
function whyBlank() {
  if (sign.link !== "up") return ["warning", "No picture from the sign"];
  switch (sign.status?.state) {
    case "off":
      return ["moon", "The screen is off"];
    case "released":
      return ["screen", "Another program is using the screen"];
    case "no-display":
      return ["warning", "No screen is connected"];
    case "starting":
      return ["clock", "Starting"];
    default:
      return null;
  }
}

export function liveScreen() {
  const frame = new ScreenFrame("What the sign shows now");
  /** @type {string | null} */
  let shown = null;

  /** @param {AbortSignal} signal */
  function watch(signal) {
    let timer = 0;
    let failures = 0;
    const refresh = oneAtATime(async () => {
      clearTimeout(timer);
      frame.explain(whyBlank() ?? (failures > 1 ? ["warning", "No picture just now"] : null));
      if (signal.aborted || !isLive() || whyBlank()) return;
      const reply = await getPicture("api/screenshot?width=960").catch(() => null);
      if (reply && (!reply.version || reply.version !== shown)) frame.show(reply.body);
      if (reply && failures) frame.explain(whyBlank());
      shown = reply?.version ?? null;
      failures = reply ? 0 : failures + 1;
      timer = setTimeout(refresh, PAUSE_MS);
    });
    on(["status"], refresh, signal);
    refresh();
  }
  return {element: frame.element, watch};
}
