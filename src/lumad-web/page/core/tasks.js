// Helpers for work that takes time.

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Wraps a job that fetches something, so that it never runs twice at once. Calls during a run share one more run, and
 * each call's promise waits for a run that began after it.
 * @param {() => Promise<void>} job
 */
export function oneAtATime(job) {
  let last = Promise.resolve();
  let waiting = false;
  const run = () => {
    waiting = false;
    return job();
  };
  return () => {
    if (!waiting) last = last.then(run, run);
    waiting = true;
    return last;
  };
}
