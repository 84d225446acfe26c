// Says why something failed, and what to do about it.
import {RequestError} from "./api.js";
import {baseName, count, sentence} from "./words.js";

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof RequestError)) return sentence(error instanceof Error ? error.message : String(error));
  const {code, message, reply} = error;
  if (code === 0) return "The sign did not answer. Check your Wi-Fi, then try again.";
  if (code === 401) return "You were signed out before that was done. Please try again.";
  if (reply.daemon === false) return "The sign’s player is not running. Wait a moment, then try again.";
  if (reply.retry_after) {
    const seconds = Math.ceil(reply.retry_after);
    const wait = seconds > 90 ? count(Math.ceil(seconds / 60), "minute") : count(seconds, "second");
    return `Too many wrong tries. Wait ${wait}, then try again.`;
  }
  if (code === 507 || /No space left/.test(message)) {
    return "The sign’s storage is full. Delete slides that you no longer need, then try again.";
  }
  if (/an alert is up/i.test(message)) return "An alert is on the screen. End it first.";
  const [, path, cause] = /^(.+): (it does not exist|that name is taken)$/.exec(message) ?? [];
  if (cause) {
    const name = `“${baseName(path)}”`;
    return code === 404 ? `${name} is gone. Someone may have renamed or deleted it.` : `The name ${name} is taken.`;
  }
  return message ? sentence(message) : `The sign could not do that (error ${code}).`;
}
