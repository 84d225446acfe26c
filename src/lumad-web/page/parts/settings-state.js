// Says why the settings cannot be seen or changed, on the views that edit them.
import {on} from "../core/bus.js";
import {drawList, h} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {refreshSettings, settings} from "../core/settings.js";
import {sign} from "../core/sign.js";
import {sentence} from "../core/words.js";
import {button, notice} from "./widgets.js";

function current() {
  if (settings.loaded) return settings.writable ? [] : [{loaded: true, text: sentence(settings.reason ?? "")}];
  // If the sign is out of reach, a banner says so already.
  return settings.error && sign.link === "up" ? [{loaded: false, text: explain(settings.error)}] : [];
}

export function settingsState() {
  const element = h("div", {class: "stack"});
  const draw = () =>
    drawList(element, current(), ({loaded, text}) =>
      loaded
        ? notice(
            "info",
            "lock",
            "These settings cannot be changed from here",
            `Whoever installed the sign can allow it. ${text}`,
          )
        : notice("warning", "warning", "The settings could not be fetched", text, button("Try again", refreshSettings)),
    );
  on(["settings", "status"], draw);
  draw();
  return element;
}
