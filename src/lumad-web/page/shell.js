// The frame around the views: navigation, and the address that chooses a view.
import {on} from "./core/bus.js";
import {fill, h, setText} from "./core/dom.js";
import {isEmpty, sign} from "./core/sign.js";
import {banners} from "./parts/banners.js";
import {icon} from "./parts/icons.js";
import {toasts, withdrawOffer} from "./parts/toast.js";
import {button, empty} from "./parts/widgets.js";
import {ROUTES} from "./routes.js";

/** @type {Map<string, import("./routes.js").View>} */
const views = new Map();
const stage = h("div", {class: "stage"});
const links = ROUTES.map((route) =>
  h(
    "a",
    {
      href: `#/${route.name}`,
      class: route.about ? "wide-only" : route.name === "more" && "narrow-only",
    },
    icon(route.icon),
    h("span", {}, route.label),
  ),
);
let visit = new AbortController();

function readAddress() {
  const [, name, ...rest] = location.hash.split("/");
  const route = ROUTES.find((known) => known.name === name) ?? ROUTES[0];
  try {
    return {route, path: decodeURIComponent(rest.join("/"))};
  } catch {
    return {route, path: ""};
  }
}

/**
 * @param {string} host
 * @param {boolean} moveFocus
 */
async function showView(host, moveFocus) {
  const {route, path} = readAddress();
  visit.abort();
  visit = new AbortController();
  const {signal} = visit;
  ROUTES.forEach((known, index) => {
    const current = known === route || (known.name === "more" && route.about);
    links[index].ariaCurrent = current ? "page" : null;
  });
  document.title = `${route.label} · ${host}`;
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.matches(".sheet")) dialog.close();
  }
  if (!views.get(route.name)?.element.isConnected) withdrawOffer();

  const module = await route.load().catch(() => null);
  if (signal.aborted) return;
  if (!module) {
    // A browser does not ask again for a module that it once failed to fetch.
    fill(
      stage,
      empty(
        "warning",
        `${route.label} could not be opened`,
        "Check your Wi-Fi, then load the page again.",
        button("Load again", () => location.reload(), {kind: "primary"}),
      ),
    );
    return;
  }
  const view = views.get(route.name) ?? module.create();
  views.set(route.name, view);
  fill(stage, view.element);
  view.enter?.(signal, path);
  window.scrollTo(0, 0);
  if (moveFocus) view.element.querySelector("h1")?.focus({preventScroll: true});
}

/** @returns {[kind: string, text: string]} */
function summary() {
  const now = sign.status;
  if (sign.link !== "up") return ["danger", sign.link === "stopped" ? "Stopped" : "No connection"];
  if (!now) return ["idle", "Connecting"];
  if (now.alert) return ["danger", "Alert"];
  if (isEmpty(now)) return ["warning", "No slides"];
  if (now.health !== "ok") return [now.health === "failing" ? "danger" : "warning", "Needs a look"];
  if (now.state === "off") return ["idle", "Screen off"];
  if (now.state === "released" || now.state === "covered" || now.role === "fallback") return ["idle", "Not playing"];
  return now.paused ? ["idle", "Paused"] : ["good", "Playing"];
}

/** Lets the style sheets give pictures the shape of the sign's screen, as a viewer sees it. */
function publishShape() {
  if (!sign.status?.display) return;
  const {width, height, rotate} = sign.status.display;
  document.documentElement.style.setProperty("--shape", String(rotate % 180 ? height / width : width / height));
}

/** @param {string} host the sign's name */
export function startShell(host) {
  const light = h("a", {href: "#/now"});
  const drawLight = () => {
    const [kind, text] = summary();
    light.className = `light ${kind}`;
    setText(light, text);
  };
  on(["status"], drawLight);
  on(["status"], publishShape);
  drawLight();
  document.body.append(
    h("button", {class: "button skip", onclick: () => document.querySelector("h1")?.focus()}, "Skip to the content"),
    h(
      "header",
      {class: "masthead"},
      h("p", {class: "brand"}, h("img", {src: "icon.svg", alt: ""}), h("span", {}, host)),
      light,
    ),
    h("nav", {class: "tabs", "aria-label": "Sections"}, links),
    h("main", {}, banners(), stage),
    toasts,
  );
  window.addEventListener("hashchange", () => showView(host, true));
  // A file that is dropped where nothing takes it would replace the page.
  for (const type of ["dragover", "drop"]) window.addEventListener(type, (event) => event.preventDefault());
  showView(host, false);
}
