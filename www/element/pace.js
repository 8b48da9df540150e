// Long work in slices, with the browser given its turn in between.

const BUDGET_MS = 9;
/** Long enough to judge how fast the work goes. */
const TRIAL_MS = 1.5;

/**
 * Calls `slice` until it says that it is done, or the frame's budget is spent. Returns whether more is left.
 * @param {() => boolean} slice
 * @param {() => number} [progress] With it, work that would not fit the budget stops early, so that a control answers.
 */
export function workAWhile(slice, progress = () => 1) {
  const start = performance.now();
  while (slice()) {
    const spent = performance.now() - start;
    if (spent > BUDGET_MS || spent > TRIAL_MS + BUDGET_MS * progress()) return true;
  }
  return false;
}

/** Lets input and drawing happen. Unlike a timer, a message is not delayed. */
export function breathe() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
