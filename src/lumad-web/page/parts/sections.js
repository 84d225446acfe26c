// Undoing the removal of sections.
import {findSection, saveSettings, sectionsOf, valuesOf} from "../core/settings.js";
import {offerUndo} from "./toast.js";

/**
 * @param {Section} section
 * @returns {Edit}
 */
export function editThatCreates(section) {
  return {kind: section.kind, name: section.name, create: true, set: valuesOf(section)};
}

/**
 * Edits that move sections to the end of their kind, in this order. The later one wins, or lies on top.
 * @param {Section[]} sections
 * @returns {Edit[]}
 */
function movesToEnd(sections) {
  return sections.flatMap((section) => [
    {kind: section.kind, name: section.name, remove: true},
    editThatCreates(section),
  ]);
}

/**
 * @param {Section["kind"]} kind
 * @param {string} name
 * @param {string} text what to say once it has gone
 */
export async function removeWithUndo(kind, name, text) {
  const own = sectionsOf(kind)
    .filter(({fixed}) => !fixed)
    .map((section) => section.name);
  const later = own.slice(own.indexOf(name) + 1);
  const set = valuesOf(findSection(kind, name));
  await saveSettings({kind, name, remove: true});
  offerUndo(text, () =>
    saveSettings(
      {kind, name, create: true, set},
      ...movesToEnd(sectionsOf(kind).filter((section) => later.includes(section.name))),
    ),
  );
}
