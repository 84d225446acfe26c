// Pictures that the sign has to make first. A browser has six connections to a host, and these would take them all, so
// they load two at a time, and only near the part of the page that is in view.
import {h} from "../core/dom.js";
import {icon} from "./icons.js";

const AT_ONCE = 2;

/** @type {WeakMap<Element, {url: string, onfail?: () => void}>} */
const sources = new WeakMap();
/** @type {Set<Element>} */
const inView = new Set();
/** The browser has these in its cache. */
const fetched = new Set();
let loading = 0;

const observer = new IntersectionObserver(
  (entries) => {
    for (const {target, isIntersecting} of entries) {
      if (isIntersecting) inView.add(target);
      else inView.delete(target);
    }
    loadMore();
  },
  {rootMargin: "200px"},
);

function loadMore() {
  for (const holder of inView) {
    if (loading === AT_ONCE) return;
    inView.delete(holder);
    observer.unobserve(holder);
    const source = sources.get(holder);
    if (!source || !holder.isConnected) continue;
    loading++;
    const picture = h("img", {alt: "", draggable: "false", src: source.url});
    const end = () => {
      loading--;
      loadMore();
    };
    picture.onload = () => {
      fetched.add(source.url);
      holder.replaceChildren(picture);
      end();
    };
    picture.onerror = () => {
      source.onfail?.();
      end();
    };
  }
}

/**
 * @param {string | null} url
 * @param {import("./icons.js").IconName} standIn shows until it has loaded, or if it cannot
 * @param {() => void} [onfail]
 */
export function lazyPicture(url, standIn, onfail) {
  if (url && fetched.has(url)) return h("span", {class: "thumb"}, h("img", {alt: "", draggable: "false", src: url}));
  const holder = h("span", {class: "thumb"}, icon(standIn));
  if (url) {
    sources.set(holder, {url, onfail});
    observer.observe(holder);
  }
  return holder;
}
