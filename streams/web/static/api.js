// Calls the worker. The token is kept for this tab only, and is never put in an address.
import { $ } from "./dom.js";

const TOKEN = "nvstream-token";
const dialog = $("#token-dialog");
const form = dialog.querySelector("form");

function takeTokenFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return;
  sessionStorage.setItem(TOKEN, token);
  history.replaceState(null, "", location.pathname);
}
takeTokenFromLink();
addEventListener("hashchange", takeTokenFromLink);

export async function call(method, path, body, token = sessionStorage.getItem(TOKEN)) {
  const headers = { "Content-Type": "application/json" };
  if (token && /^[ -~]+$/.test(token)) headers.Authorization = `Bearer ${token}`;
  const signal = AbortSignal.timeout(method === "GET" ? 10_000 : 60_000);
  const response = await fetch(path, { method, headers, signal, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("The worker does not answer.");
  });
  const answer = await response.json().catch(() => ({ error: `The worker answered ${response.status}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export const get = (path, query = {}) => call("GET", `${path}?${new URLSearchParams(query)}`);

/** Resolves to whether a right token was entered. */
export function askForToken() {
  if (!dialog.open) {
    form.reset();
    form.querySelector(".error").textContent = "";
    dialog.returnValue = "";
    dialog.showModal();
  }
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "accepted"), { once: true });
  });
}

form.querySelector("[type=button]").onclick = () => dialog.close();
form.onsubmit = async (event) => {
  event.preventDefault();
  const token = form.elements.token.value.trim().replace(/^.*#token=/, "");
  const status = await call("GET", "api/status", undefined, token).catch((error) => ({ error }));
  if (status.authorized) {
    sessionStorage.setItem(TOKEN, token);
    dialog.close("accepted");
  } else {
    const isWrong = !status.error || /missing or wrong/.test(status.error.message);
    form.querySelector(".error").textContent = isWrong ? "That is not the token." : status.error.message;
  }
};
