// Requests to the server that sent this page.

const TIMEOUT_MILLIS = 8_000;

// The page's own address may be under a proxy's prefix, and may hold a password, which fetch() refuses.
const BASE = location.origin + location.pathname;

/** Returns the JSON at a path, or throws an error whose message a person can read. */
export async function get(path) {
  let response;
  try {
    response = await fetch(new URL(path, BASE), { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  } catch {
    throw new Error('The server did not answer.');
  }
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

/** Runs a task now and again after each pause, but not while the page is out of sight. */
export async function repeat(pauseMillis, task) {
  try {
    if (!document.hidden) await task();
  } finally {
    setTimeout(repeat, pauseMillis, pauseMillis, task);
  }
}
