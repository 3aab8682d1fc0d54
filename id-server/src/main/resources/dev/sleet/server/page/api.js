// Requests to the server that sent this page.

const TIMEOUT_MILLIS = 5_000;

/** The page's own address may be under a proxy's prefix. */
export const BASE = new URL('.', location.origin + location.pathname).href;

// The token lasts as long as the tab. Servers behind one proxy share an origin, and must not get each other's.
const TOKEN_KEY = `sleet token for ${BASE}`;

export const hasToken = () => sessionStorage.getItem(TOKEN_KEY) != null;
export const setToken = (token) => sessionStorage.setItem(TOKEN_KEY, token);
export const forgetToken = () => sessionStorage.removeItem(TOKEN_KEY);

/** Returns the JSON at a path, or throws an error with a message for people, and the status if there was a reply. */
export async function get(path) {
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` } : {};
  let response;
  try {
    response = await fetch(new URL(path, BASE), { headers, signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    if (response.ok) return await response.json();
  } catch {
    throw new Error('The server did not answer.');
  }
  const problem = await response.json().catch(() => ({}));
  const error = new Error(problem.detail ?? `The answer had the status ${response.status}.`);
  throw Object.assign(error, { status: response.status });
}

/** Runs a task now and again after each pause. It rests while the page is out of sight, and runs as it comes back. */
export function repeat(pauseMillis, task) {
  const run = async () => document.hidden || task();
  const loop = () => run().finally(() => setTimeout(loop, pauseMillis));
  document.addEventListener('visibilitychange', run);
  loop();
}
