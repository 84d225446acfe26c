// Puts values into everyday words.

/**
 * @param {number} number
 * @param {string} noun in the singular
 */
export function count(number, noun) {
  return `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text */
export function sentence(text) {
  return capital(text) + (/[.?!]$/.test(text) ? "" : ".");
}

/** @param {number} seconds */
export function timeSpan(seconds) {
  if (seconds >= 3600 && seconds % 3600 === 0) return count(seconds / 3600, "hour");
  if (seconds >= 60 && seconds % 60 === 0) return count(seconds / 60, "minute");
  return count(seconds, "second");
}

/** @param {string} hold such as "30s" or "forever" */
export function holdLabel(hold) {
  if (hold === "forever") return "Until you move on";
  return /^[\d.]+s$/.test(hold) ? timeSpan(parseFloat(hold)) : hold;
}

/** @param {number} bytes */
export function fileSize(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} KB`;
  const [amount, unit] = bytes < 1e9 ? [bytes / 1e6, "MB"] : [bytes / 1e9, "GB"];
  return `${amount.toLocaleString(undefined, {maximumFractionDigits: amount < 10 ? 1 : 0})} ${unit}`;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} path */
export function folderOf(path) {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** @param {string} scene a scene's name or a file's path, perhaps with a PDF's page */
export function slideLabel(scene) {
  return baseName(scene).replace(/#page=(\d+)$/, ", page $1");
}

/** @param {string} name a transition's, a list of them, or a mask's path */
export function transitionLabel(name) {
  if (name.includes(",")) return "Several in turn";
  const special = new Map([
    ["cut", "None"],
    ["random", "Surprise me"],
    ["fade-black", "Fade through black"],
    ["iris-open", "Circle opens"],
    ["iris-close", "Circle closes"],
  ]);
  return special.get(name) ?? capital(baseName(name).replaceAll("-", " "));
}
