// Builds elements. Strings only ever become text nodes and attribute values, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * An attribute whose value is a function is a listener, such as `onclick`. One that is false or null is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.slice(2), value);
    else if (value === true) element.setAttribute(key, "");
    else if (value || value === 0 || value === "") element.setAttribute(key, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

let lastId = 0;

export function newId() {
  return `id${++lastId}`;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Makes `parent` hold one element for each item, which is plain data. Elements whose item is unchanged stay. Where the
 * focused control is drawn again, the focus goes to the new one with the same `data-focus`.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item) => Element} draw
 */
export function drawList(parent, items, draw) {
  const focused = document.activeElement;
  const mark = parent.contains(focused) && focused?.getAttribute("data-focus");
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const wanted = items.map((item) => {
    const data = JSON.stringify(item);
    const element = old.get(data) ?? draw(item);
    old.delete(data);
    drawnFrom.set(element, data);
    return element;
  });
  for (const child of [...parent.children]) {
    if (!wanted.includes(child)) child.remove();
  }
  wanted.forEach((element, index) => {
    if (parent.children[index] !== element) parent.insertBefore(element, parent.children[index] ?? null);
  });
  if (mark && document.activeElement !== focused) focusMarked(mark);
}

/**
 * Focuses the control with that `data-focus`, and says whether there is one.
 * @param {string} mark
 */
export function focusMarked(mark) {
  const control = document.querySelector(`[data-focus="${CSS.escape(mark)}"]`);
  if (control instanceof HTMLElement) control.focus();
  return control !== null;
}
