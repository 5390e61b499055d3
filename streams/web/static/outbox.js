// This tab's decisions. Each is stored before it is sent, and is sent, in order, until the worker says what came of it.
import { call } from "./api.js";
import { askForToken } from "./token.js";

const STORE = "nvstream-decisions";
const REMEMBERED = 200;
const RETRY_MS = 1000;
const PASSING = [undefined, 408, 429, 502, 503, 504];

/**
 * An entry has the `kind` and `words` of a rule, and adds it unless `isUndo`. Its `state` goes from "waiting" to "done",
 * "needless" (there was nothing to do) or "refused". `rule` is the worker's rule, once that is known.
 */
export const entries = JSON.parse(sessionStorage.getItem(STORE)) ?? [];
/** Sends "change" whenever an entry does, and "answer", with the entry as its `detail`, when one stops waiting. */
export const outbox = new EventTarget();
let isSending = false;

export const isWaiting = (entry) => entry.state === "waiting";
export const isOwn = (rule) => entries.some((entry) => entry.state === "done" && !entry.isUndo && entry.rule.id === rule.id);
export const isUnread = (entry) => entry.state === "refused" && !entry.isDismissed;

function save() {
  while (entries.length > REMEMBERED && !isWaiting(entries[0]) && !isUnread(entries[0])) entries.shift();
  sessionStorage.setItem(STORE, JSON.stringify(entries));
  outbox.dispatchEvent(new Event("change"));
}

function settle(entry, outcome) {
  Object.assign(entry, outcome);
  outbox.dispatchEvent(new CustomEvent("answer", { detail: entry }));
}

function post(fields) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  entries.push({ key, state: "waiting", ...fields });
  save();
  send();
}

export const decide = (kind, ...words) => post({ kind, words });

export function undo(rule) {
  const made = entries.findLast((entry) => !entry.isUndo && entry.state === "done" && entry.rule.id === rule.id);
  if (made) takeBack(made);
  else post({ isUndo: true, kind: rule.kind, words: rule.words, rule });
}

/** Undo one of this tab's decisions, whatever has come of it so far. */
export function takeBack(made) {
  made.isTakenBack = true;
  if (!isWaiting(made) || made.mayHaveArrived) return post({ isUndo: true, kind: made.kind, words: made.words, of: made.key });
  settle(made, { state: "needless" });
  save();
}

export const lastDecision = () => entries.findLast((entry) => !entry.isUndo && !entry.isTakenBack);

export function dismiss(entry) {
  entry.isDismissed = true;
  save();
}

async function carryOut(entry) {
  const { key, kind, words } = entry;
  if (!entry.isUndo) {
    const { rule, events, added } = await call("POST", "api/rules", { kind, words }, { key });
    return { state: added ? "done" : "needless", rule, moved: events.length };
  }
  // A decision that found its rule in force, or was refused, made nothing that this tab may take back.
  const made = entries.find((other) => other.key === entry.of);
  if (made?.state === "done") entry.rule = made.rule;
  if (!entry.rule) return { state: "needless" };
  try {
    const { events } = await call("DELETE", `api/rules/${entry.rule.id}`, undefined, { key });
    return { state: "done", moved: events.length };
  } catch (error) {
    if (error.status === 404 && error.cause) return { state: "needless" };
    throw error;
  }
}

/** Says whether to go on with the next. */
async function attempt(entry) {
  const { mayHaveArrived } = entry;
  entry.mayHaveArrived = true;
  save();
  try {
    settle(entry, await carryOut(entry));
  } catch (error) {
    if (error.status === 401) {
      Object.assign(entry, { mayHaveArrived });
      askForToken();
      return false;
    }
    if (PASSING.includes(error.status)) {
      entry.obstacle = error.cause;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    } else {
      delete entries.find((other) => other.key === entry.of)?.isTakenBack;
      settle(entry, { state: "refused", cause: error.cause ?? error.message });
    }
  } finally {
    save();
  }
  return true;
}

/** Send what is waiting. It stops when the token is wanted, so call it again once there is one. */
export async function send() {
  if (isSending) return;
  isSending = true;
  for (let entry; (entry = entries.find(isWaiting)) && (await attempt(entry)); );
  isSending = false;
}

// The store outlives a reload but not the tab.
addEventListener("beforeunload", (event) => {
  if (entries.some(isWaiting)) event.preventDefault();
});
