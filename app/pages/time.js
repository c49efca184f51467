// Waiting, for pages that may not have the newest ways to.

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** A signal that gives a request up after so long. @param {number} milliseconds */
export function timeout(milliseconds) {
  const attempt = new AbortController();
  setTimeout(() => attempt.abort(), milliseconds);
  return attempt.signal;
}
