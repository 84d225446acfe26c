// Says why the settings cannot be seen or changed, on the views that edit them.
import {on} from "../core/bus.js";
import {drawList, h} from "../core/dom.js";
import {explain} from "../core/errors.js";
import {refreshSettings, settings} from "../core/settings.js";
import {sign} from "../core/sign.js";
import {sentence} from "../core/words.js";
import {button, empty, notice} from "./widgets.js";

/** @returns {[kind: "read-only" | "waiting" | "failed", text: string][]} */
function current() {
  if (settings.loaded) return settings.writable ? [] : [["read-only", sentence(settings.reason ?? "")]];
  if (sign.link !== "up") return [["waiting", "The settings appear here as soon as it is back."]];
  return settings.error ? [["failed", explain(settings.error)]] : [];
}

/** @param {ReturnType<typeof current>[0]} state */
function drawState([kind, text]) {
  if (kind === "waiting") return empty("clock", "Waiting for the sign", text);
  if (kind === "failed")
    return empty("warning", "The settings could not be fetched", text, button("Try again", refreshSettings));
  return notice(
    "info",
    "lock",
    "These settings cannot be changed from here",
    `Whoever installed the sign can allow it. ${text}`,
  );
}

export function settingsState() {
  const element = h("div", {class: "stack"});
  const draw = () => drawList(element, current(), drawState);
  on(["settings", "status"], draw);
  draw();
  return element;
}
