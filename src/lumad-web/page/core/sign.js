// What the sign is doing, kept up to date while the page can be seen.
import {request, RequestError} from "./api.js";
import {emit, on} from "./bus.js";
import {oneAtATime} from "./tasks.js";

// A connection can die without a word, and some of the status changes with no event.
const POLL_MS = 5000;
const RETRY_MS = 2000;
const STATUS_PATIENCE_MS = 12000;

export const sign = {
  /** @type {Status | null} the last that was known */
  status: null,
  /** When that came, by performance.now(). */
  statusAt: 0,
  /** @type {"up" | "unreachable" | "stopped"} "stopped": lumad-web answers, but the daemon does not */
  link: "up",
};

/** @type {EventSource | null} */
let stream = null;
let signedIn = false;
let timer = 0;

export const refreshStatus = oneAtATime(async () => {
  if (!signedIn || document.hidden) return;
  const before = sign.link;
  try {
    sign.status = await request("POST", "api/command", ["status"], STATUS_PATIENCE_MS);
    sign.statusAt = performance.now();
    sign.link = "up";
  } catch (error) {
    if (error instanceof RequestError && error.code === 401) return;
    sign.link = error instanceof RequestError && error.reply.daemon === false ? "stopped" : "unreachable";
  }
  if (sign.link === "unreachable") closeStream();
  else openStream();
  clearTimeout(timer);
  timer = setTimeout(refreshStatus, sign.link === "up" ? POLL_MS : RETRY_MS);
  emit("status");
  if (sign.link !== before && sign.link !== "unreachable") emit("stale");
});

function openStream() {
  if (stream || !signedIn || document.hidden) return;
  stream = new EventSource("api/events");
  stream.onmessage = (message) => {
    const {event: topic} = JSON.parse(message.data);
    // Each stream starts with "daemon". Whatever happened before that was missed.
    emit(topic === "daemon" ? "stale" : topic);
    refreshStatus();
  };
  stream.onerror = () => {
    closeStream();
    clearTimeout(timer);
    timer = setTimeout(refreshStatus, RETRY_MS);
  };
}

function closeStream() {
  stream?.close();
  stream = null;
}

/** Starts to follow the sign, until the session ends. */
export function follow() {
  signedIn = true;
  return refreshStatus();
}

/**
 * Whether the only thing wrong is that there are no slides, as on a new sign.
 * @param {Status} now
 */
export function isEmpty({total, problems}) {
  return total === 0 && problems.length === 1 && problems[0].kind === "playlist";
}

/** Whether fetching from the sign is of any use now. */
export function isLive() {
  return signedIn && !document.hidden && sign.link === "up";
}

/**
 * Sends a command of the socket's.
 * @param {...string} words
 */
export async function command(...words) {
  try {
    return await request("POST", "api/command", words);
  } finally {
    await refreshStatus();
  }
}

on(["signed-out"], () => {
  signedIn = false;
  closeStream();
});
on(["unreachable"], () => sign.link === "up" && refreshStatus());
document.addEventListener("visibilitychange", () => (document.hidden ? closeStream() : refreshStatus()));
window.addEventListener("online", refreshStatus);
