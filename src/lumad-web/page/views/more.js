// The views for which a phone's tab bar has no room.
import {h} from "../core/dom.js";
import {icon} from "../parts/icons.js";
import {heading, rowBody, tile} from "../parts/widgets.js";
import {ROUTES} from "../routes.js";

/** @returns {import("../routes.js").View} */
export function create() {
  const rows = ROUTES.filter((route) => route.about).map((route) =>
    h(
      "li",
      {},
      h(
        "a",
        {class: "row", href: `#/${route.name}`},
        rowBody(tile(route.icon), route.label, route.about),
        icon("right"),
      ),
    ),
  );
  return {element: h("div", {class: "view"}, heading("More"), h("ul", {class: "card rows"}, rows))};
}
