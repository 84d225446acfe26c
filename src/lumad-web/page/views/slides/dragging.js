// Reordering by dragging. The arrow buttons do the same without it.

/**
 * @param {HTMLElement} list whose children have `data-path`
 * @param {(path: string, target: string) => void} drop puts the first in the second one's place
 */
export function allowDragging(list, drop) {
  let dragged = "";
  const rowAt = (/** @type {Event} */ {target}) => (target instanceof Element ? target.closest("li") : null);
  const point = (/** @type {Element | null} */ target) => {
    for (const row of list.children) row.classList.toggle("drop-target", row === target);
  };
  list.addEventListener("dragstart", (event) => {
    dragged = rowAt(event)?.dataset.path ?? "";
    // Safari starts no drag that carries nothing.
    event.dataTransfer?.setData("text/plain", dragged);
  });
  list.addEventListener("dragover", (event) => point(dragged ? rowAt(event) : null));
  list.addEventListener("drop", (event) => {
    const target = rowAt(event)?.dataset.path;
    if (dragged && target && target !== dragged) drop(dragged, target);
  });
  list.addEventListener("dragend", () => {
    dragged = "";
    point(null);
  });
}
