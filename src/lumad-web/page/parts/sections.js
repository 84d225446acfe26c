// Undoing the removal of sections.
import {findSection, saveSettings, sectionsOf, valuesOf} from "../core/settings.js";
import {offerUndo} from "./toast.js";

/**
 * It comes back in its old place, since the later one wins, or lies on top.
 * @param {Section["kind"]} kind
 * @param {string} name
 * @param {string} text what to say once it has gone
 * @param {() => unknown} [lapse] called once it can no longer be brought back
 */
export async function removeWithUndo(kind, name, text, lapse) {
  const names = sectionsOf(kind).map((section) => section.name);
  const before = names[names.indexOf(name) + 1] ?? null;
  const set = valuesOf(findSection(kind, name));
  await saveSettings({kind, name, remove: true});
  offerUndo(text, () => saveSettings({kind, name, create: true, set, before}), lapse);
}
