// What must be seen on every view: a lost connection, a stopped daemon, and an alert or a message with its way out.
import {on} from "../core/bus.js";
import {drawList, h} from "../core/dom.js";
import {command, sign} from "../core/sign.js";
import {slideLabel} from "../core/words.js";
import {toast} from "./toast.js";
import {button, notice} from "./widgets.js";

/** @returns {{kind: "unreachable" | "stopped" | "alert" | "message", text?: string}[]} */
function current() {
  const now = sign.status;
  if (sign.link !== "up") return [{kind: sign.link}];
  if (!now || (!now.alert && now.role !== "message")) return [];
  return [{kind: now.alert ? "alert" : "message", text: now.text ?? slideLabel(now.scene ?? "")}];
}

/** @param {ReturnType<typeof current>[0]} banner */
function draw({kind, text}) {
  if (kind === "unreachable") {
    return notice(
      "warning",
      "warning",
      "Cannot reach the sign",
      "Check that you are on its Wi-Fi and that it has power. This page keeps trying.",
    );
  }
  if (kind === "stopped") {
    return notice(
      "danger",
      "warning",
      "The sign’s player is not running",
      "It should start again by itself. If this stays for a minute, unplug the sign and plug it back in.",
    );
  }
  const end = async () => {
    await command("clear");
    toast(`The ${kind} has ended.`);
    document.querySelector("h1")?.focus({preventScroll: true});
  };
  const element =
    kind === "alert"
      ? notice("danger", "warning", "An alert is up", text, button("End alert", end, {kind: "danger"}))
      : notice("info", "message", "A message is up", text, button("End message", end));
  element.classList.add("brief");
  return element;
}

export function banners() {
  const element = h("div", {class: "banners", role: "status"});
  on(["status"], () => drawList(element, current(), draw));
  return element;
}
