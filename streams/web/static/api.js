// Calls the worker. The token is kept for this tab only, and is never put in an address.
import { said, t } from "./language.js";

const TOKEN = "nvstream-token";
const PATIENCE_MS = 15_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

/** A failure has the answer's `status` and its English `cause`, unless there was no answer. */
export async function call(method, path, body, { bearer = token.get(), key } = {}) {
  const headers = { "Content-Type": "application/json" };
  if (bearer && /^[ -~]+$/.test(bearer)) headers.Authorization = `Bearer ${bearer}`;
  if (key) headers["Idempotency-Key"] = key;
  let response, answer;
  try {
    response = await fetch(path, { method, headers, signal: AbortSignal.timeout(PATIENCE_MS), body: body && JSON.stringify(body) });
    answer = await (response.ok ? response.json() : response.json().catch(() => ({})));
  } catch {
    throw new Error(t("The worker does not answer."));
  }
  if (response.ok) return answer;
  const message = answer.error ? said(answer.error) : t("The worker answered {0}.", response.status);
  throw Object.assign(new Error(message, { cause: answer.error }), { status: response.status });
}

export const get = (path, query = {}) => call("GET", `${path}?${new URLSearchParams(query)}`);
