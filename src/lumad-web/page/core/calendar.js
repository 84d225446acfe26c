// The keys days, from, until and dates, in the one spelling that lumad-web gives them.
import {sign} from "./sign.js";

export const DAY_NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
export const DAYS = DAY_NAMES.map((name) => name.slice(0, 3).toLowerCase());
export const DAY_MINUTES = 24 * 60;

// The Dates in this file hold the sign's wall clock as if that were UTC, so the phone's zone plays no part.

/** The time at the sign, whose zone may not be the phone's. */
export function signTime() {
  return new Date(sign.status ? `${sign.status.local_time}Z` : Date.now() - new Date().getTimezoneOffset() * 60000);
}

/**
 * @param {Date} date
 * @param {number} days
 */
export function addDays(date, days) {
  return new Date(date.getTime() + days * DAY_MINUTES * 60000);
}

/** @param {Date} date */
export function isoDate(date) {
  return date.toISOString().slice(0, 10);
}

/**
 * From 0, which is Monday.
 * @param {Date} date
 */
export function weekday(date) {
  return (date.getUTCDay() + 6) % 7;
}

/** @param {Values} keys */
export function daysOf(keys) {
  const days = DAYS.filter((day) => keys.days?.split(",").includes(day));
  return days.length ? days : DAYS;
}

/**
 * The start and the end, in minutes of the day.
 * @param {Values} keys
 */
export function hoursOf(keys) {
  const minutes = (/** @type {string} */ time) => parseInt(time) * 60 + parseInt(time.split(":")[1]);
  return [minutes(keys.from || "0:00"), minutes(keys.until || "24:00")];
}

/**
 * Each end is "2027-12-01", "12-01" if it is `yearly`, or empty.
 * @param {Values} keys
 */
export function datesOf(keys) {
  const [first, last = first] = (keys.dates ?? "").split("..");
  return {first, last, yearly: first.length === 5};
}

/**
 * @param {Values} keys
 * @param {Date} date
 */
function startsOn(keys, date) {
  const {first, last, yearly} = datesOf(keys);
  const day = isoDate(date).slice(yearly ? 5 : 0);
  const inDates = yearly && first > last ? day >= first || day <= last : day >= first && (!last || day <= last);
  return inDates && daysOf(keys).includes(DAYS[weekday(date)]);
}

/**
 * A span that runs past midnight belongs to the day on which it starts.
 * @param {Values} keys
 * @param {Date} date
 * @param {number} minute of that day
 */
export function covers(keys, date, minute) {
  const [from, until] = hoursOf(keys);
  if (until > from) return minute >= from && minute < until && startsOn(keys, date);
  return (minute >= from && startsOn(keys, date)) || (minute < until && startsOn(keys, addDays(date, -1)));
}

/** @param {Values} keys */
export function appliesNow(keys) {
  const now = signTime();
  return covers(keys, now, now.getUTCHours() * 60 + now.getUTCMinutes());
}

/**
 * When it applies in the coming year, as starts and ends in minutes from the start of today.
 * @param {Values} keys
 */
export function timesOf(keys) {
  const today = signTime();
  const [from, until] = hoursOf(keys);
  const end = until > from ? until : until + DAY_MINUTES;
  return Array.from({length: 367}, (_, index) => index - 1)
    .filter((day) => startsOn(keys, addDays(today, day)))
    .map((day) => [Math.max(day * DAY_MINUTES + from, 0), Math.min(day * DAY_MINUTES + end, 366 * DAY_MINUTES)])
    .filter(([start, stop]) => stop > start);
}

/**
 * Whether its dates hold none of its days, as Mondays from a Tuesday to a Friday.
 * @param {Values} keys
 */
export function missesItsDays(keys) {
  const {first, last, yearly} = datesOf(keys);
  if (yearly || !first || !last) return false;
  return !DAYS.some((_, day) => startsOn(keys, addDays(new Date(first), day)));
}

/** @param {Values} keys */
export function hasEnded(keys) {
  const {last, yearly} = datesOf(keys);
  return !yearly && last !== "" && last < isoDate(signTime()) && !appliesNow(keys);
}

const timeFormat = new Intl.DateTimeFormat(undefined, {hour: "numeric", minute: "2-digit", timeZone: "UTC"});

/** @param {number} minute of the day */
export function timeLabel(minute) {
  return timeFormat.format(minute * 60000);
}

/** @param {string} end one of datesOf() */
function dateLabel(end) {
  const yearly = end.length === 5;
  return new Date(yearly ? `2000-${end}` : end).toLocaleDateString(undefined, {
    day: "numeric",
    month: "short",
    year: yearly ? undefined : "numeric",
    timeZone: "UTC",
  });
}

/** @param {string[]} days */
function daysLabel(days) {
  const names = days.map((day) => DAY_NAMES[DAYS.indexOf(day)]);
  if (days.join() === "sat,sun") return "Weekends";
  if (days.length === 1) return `${names[0]}s`;
  const short = names.map((name) => name.slice(0, 3));
  return days.length > 2 && DAYS.join().includes(days.join()) ? `${short[0]} to ${short.at(-1)}` : short.join(", ");
}

/**
 * One phrase for each limit; none if it always applies.
 * @param {Values} keys
 */
export function describeWhen(keys) {
  const phrases = [];
  const days = daysOf(keys);
  if (days.length < 7) phrases.push(daysLabel(days));
  const [from, until] = hoursOf(keys);
  if (from > 0 || until < DAY_MINUTES) phrases.push(`${timeLabel(from)} to ${timeLabel(until)}`);
  const {first, last, yearly} = datesOf(keys);
  if (first && last) {
    const span = first === last ? dateLabel(first) : `${dateLabel(first)} to ${dateLabel(last)}`;
    phrases.push(yearly ? `${span} each year` : span);
  } else if (first || last) {
    phrases.push(first ? `From ${dateLabel(first)}` : `Until ${dateLabel(last)}`);
  }
  return phrases;
}
