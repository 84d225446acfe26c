// Passes news between modules: the daemon's events by their names, and these of the page's own.
//   status, settings   that store has changed
//   stale              events may have been missed, so fetch again
//   unreachable        a request got no answer
//   signed-out         the session has ended
//   uploads            the queue of uploads has changed
//   files              this page has changed the slide folder

const target = new EventTarget();

/** @param {string} topic */
export function emit(topic) {
  target.dispatchEvent(new Event(topic));
}

/**
 * @param {string[]} topics
 * @param {() => unknown} listener
 * @param {AbortSignal} [signal] ends the subscription
 */
export function on(topics, listener, signal) {
  for (const topic of topics) target.addEventListener(topic, () => listener(), {signal});
}
