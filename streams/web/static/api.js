// Calls the worker. The token is kept for this tab only, and is never put in an address.
const TOKEN = "nvstream-token";
const PATIENCE_MS = 15_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

/** A failure has a message in English, and the answer's `status` if there was one. `cause` is the worker's own message. */
export async function call(method, path, body, { bearer = token.get(), key } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (bearer && /^[ -~]+$/.test(bearer)) headers.Authorization = `Bearer ${bearer}`;
  if (key) headers["Idempotency-Key"] = key;
  let response, answer;
  try {
    response = await fetch(path, { method, headers, signal: AbortSignal.timeout(PATIENCE_MS), body: body && JSON.stringify(body) });
    answer = await (response.ok ? response.json() : response.json().catch(() => ({})));
  } catch {
    throw new Error("The worker does not answer.");
  }
  if (response.ok) return answer;
  const message = answer.error ?? `The worker answered ${response.status}.`;
  throw Object.assign(new Error(message, { cause: answer.error }), { status: response.status });
}

export const get = (path, query = {}) => call("GET", `${path}?${new URLSearchParams(query)}`);
