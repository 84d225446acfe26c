// The views, each loaded when it is first opened.

/**
 * A view is built once and kept, so that what was typed in it survives a look at another.
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(signal: AbortSignal, path: string) => void} [enter]
 *   `signal` is aborted on leaving; `path` is what follows the view's name in the address.
 */

/**
 * @typedef {object} Route
 * @property {string} name
 * @property {string} label
 * @property {import("./parts/icons.js").IconName} icon
 * @property {() => Promise<{create: () => View}>} load
 * @property {string} [about] only for those that a phone lists under More
 */

/** @type {Route[]} */
export const ROUTES = [
  {name: "now", label: "Now", icon: "screen", load: () => import("./views/now.js")},
  {name: "slides", label: "Slides", icon: "picture", load: () => import("./views/slides.js")},
  {name: "message", label: "Message", icon: "message", load: () => import("./views/message.js")},
  {name: "schedule", label: "Schedule", icon: "calendar", load: () => import("./views/schedule.js")},
  {
    name: "transitions",
    label: "Transitions",
    icon: "transition",
    load: () => import("./views/transitions.js"),
    about: "How one slide gives way to the next",
  },
  {
    name: "overlays",
    label: "Overlays",
    icon: "layers",
    load: () => import("./views/overlays.js"),
    about: "Your logo, a clock or a ticker",
  },
  {
    name: "settings",
    label: "Settings",
    icon: "sliders",
    load: () => import("./views/settings.js"),
    about: "Timing, screen and password",
  },
  {name: "more", label: "More", icon: "more", load: () => import("./views/more.js")},
];
