// Which entries of the schedule overlap. The later one wins there, so this also finds the place for a new one.
import {isoDate, signTime, timesOf} from "../../core/calendar.js";
import {sectionsOf, valuesOf} from "../../core/settings.js";

/** @typedef {{keys: Values, times: number[][]}} Entry */

/** @type {WeakMap<Section, Entry>} worked out on the day `knownOn` */
let known = new WeakMap();
let knownOn = "";

/** @param {Section} section */
function entryOf(section) {
  const today = isoDate(signTime());
  if (today !== knownOn) [known, knownOn] = [new WeakMap(), today];
  const keys = valuesOf(section);
  const entry = known.get(section) ?? {keys, times: timesOf(keys)};
  known.set(section, entry);
  return entry;
}

/** @param {Entry} entry */
function minutesOf({times}) {
  return times.reduce((sum, [start, end]) => sum + end - start, 0);
}

/**
 * For how many minutes only one of the two can have its way. Dimming competes only with dimming.
 * @param {Entry} a
 * @param {Entry} b
 */
function contested(a, b) {
  const effect = (/** @type {Entry} */ {keys}) => (keys.power === "off" ? "/off" : keys.playlist);
  const differ = (/** @type {string} */ one, /** @type {string} */ other) => one && other && one !== other;
  if (!differ(effect(a), effect(b)) && !differ(a.keys.brightness, b.keys.brightness)) return 0;
  let sum = 0;
  for (let i = 0, j = 0; i < a.times.length && j < b.times.length;) {
    const [one, other] = [a.times[i], b.times[j]];
    sum += Math.max(Math.min(one[1], other[1]) - Math.max(one[0], other[0]), 0);
    if (one[1] < other[1]) i++;
    else j++;
  }
  return sum;
}

/**
 * The later entries that this one gives way to, and whether one of them leaves it no time at all.
 * @param {Section} section
 */
export function rivalsOf(section) {
  const all = sectionsOf("schedule");
  const entry = entryOf(section);
  const rivals = all.slice(all.indexOf(section) + 1).filter((other) => contested(entry, entryOf(other)));
  return {rivals, hidden: rivals.some((other) => contested(entry, entryOf(other)) === minutesOf(entry))};
}

/**
 * Whether an old entry should go on winning over a new one. One that lies within the other is an exception to it,
 * such as a brunch on a closed day. Otherwise a closed shop stays dark, and special dates come before the weekly round.
 * @param {Entry} old
 * @param {Entry} fresh
 */
function prevails(old, fresh) {
  const shared = contested(old, fresh);
  if (!shared || shared === minutesOf(fresh)) return false;
  if (shared === minutesOf(old)) return true;
  const rank = (/** @type {Entry} */ {keys}) => (keys.power === "off" ? 2 : keys.dates ? 1 : 0);
  return rank(old) > rank(fresh);
}

/**
 * The name of the entry that a new one goes before, or null for the end.
 * @param {Values} keys
 */
export function placeFor(keys) {
  const fresh = {keys, times: timesOf(keys)};
  return sectionsOf("schedule").find((section) => !section.fixed && prevails(entryOf(section), fresh))?.name ?? null;
}
