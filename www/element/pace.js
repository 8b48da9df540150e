// Long work in slices, with the browser given its turn in between.

const BUDGET_MS = 9;

/**
 * Calls `slice` until it says that it is done, or the frame's budget is spent. Returns whether more is left.
 * @param {() => boolean} slice
 */
export function workAWhile(slice) {
  const end = performance.now() + BUDGET_MS;
  while (slice()) if (performance.now() > end) return true;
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
