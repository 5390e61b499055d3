// This tab's decisions. Each is stored before it is sent, and is sent, in order, until the worker says what came of it.
import { call, token } from "./api.js";
import { $ } from "./dom.js";
import { askForToken } from "./token.js";

const STORE = "nvstream-decisions";
const REMEMBERED = 200;
const RETRY_MS = 1000;
const PASSING = [undefined, 408, 429, 502, 503, 504];
const respelled = (events) => events.filter(({ previous, canonical }) => previous !== canonical).length;

/**
 * An entry has the `kind` and `words` of a rule, and adds it unless `isUndo`. Its `state` goes from "waiting" to "done",
 * "needless" (there was nothing to do), "cancelled" (an undo) or "refused". `rule` is the worker's rule, once that is
 * known. `card` is the card that was decided, if any.
 */
export const entries = JSON.parse(sessionStorage.getItem(STORE)) ?? [];
/** Sends "change" whenever an entry does, "answer" when one stops waiting, and "return" to go back to its card. */
export const outbox = new EventTarget();
let isSending = false;

export const isWaiting = (entry) => entry.state === "waiting";
/** A lexicon that replaces this one gives the same ids to other rules. */
export const ruleKey = (rule) => rule && `${rule.id} ${rule.time}`;
const maker = (rule) => entries.findLast((entry) => entry.state === "done" && !entry.isUndo && ruleKey(entry.rule) === ruleKey(rule));
export const isOwn = (rule) => Boolean(maker(rule));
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

/** End an entry that has had no effect. If it is an undo, its decision can be undone again. */
function fail(entry, outcome) {
  delete entries.find((other) => other.key === entry.of)?.isTakenBack;
  settle(entry, outcome);
}

function post(fields) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  entries.push({ key, state: "waiting", lacksToken: !token.get(), ...fields });
  save();
  send();
}

export const decide = (wish, card) => post({ ...wish, card });

export function undo(rule) {
  const made = maker(rule);
  if (made) takeBack(made);
  else post({ isUndo: true, kind: rule.kind, words: rule.words, rule });
}

/** Undo one of this tab's decisions, whatever has come of it so far. */
export function takeBack(made) {
  made.isTakenBack = true;
  const rule = made.state === "done" ? made.rule : undefined;
  if (!isWaiting(made) || made.mayHaveArrived) return post({ isUndo: true, kind: made.kind, words: made.words, of: made.key, rule });
  settle(made, { state: "needless" });
  save();
}

/** Stop sending an undo. */
export function cancel(entry) {
  fail(entry, { state: "cancelled" });
  save();
}

export const lastDecision = () => entries.findLast((entry) => !entry.isUndo && !entry.isTakenBack);

export function dismiss(entry) {
  entry.isDismissed = true;
  save();
}

async function request(entry) {
  const { key, kind, words, directed } = entry;
  if (!entry.isUndo) {
    const { rule, events, added } = await call("POST", "api/rules", { kind, words, directed }, { key });
    return { state: added ? "done" : "needless", rule, moved: respelled(events) };
  }
  // A decision that found its rule in force, or was refused, made nothing that this tab may take back.
  const made = entries.find((other) => other.key === entry.of);
  if (made?.state === "done") entry.rule = made.rule;
  if (!entry.rule) return { state: "needless" };
  try {
    const { events } = await call("DELETE", `api/rules/${entry.rule.id}?${new URLSearchParams({ time: entry.rule.time })}`, undefined, { key });
    return { state: "done", moved: respelled(events) };
  } catch (error) {
    if (error.status === 404 && error.cause) return { state: "needless" };
    throw error;
  }
}

/** Says whether to go on with the next. */
async function attempt(entry) {
  const { mayHaveArrived } = entry;
  entry.mayHaveArrived = true;
  entry.lacksToken &&= !token.get();
  save();
  try {
    settle(entry, await request(entry));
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
      fail(entry, { state: "refused", cause: error.message });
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

// Cancel takes back what asked for the token. Decisions that were made with one, before a restart, go on waiting.
$("#token-dialog").addEventListener("cancel", () => {
  for (const entry of entries.filter((entry) => isWaiting(entry) && entry.lacksToken)) fail(entry, { state: "refused", cause: "No token was given." });
  save();
});

// The store outlives a reload but not the tab.
addEventListener("beforeunload", (event) => {
  if (entries.some(isWaiting)) event.preventDefault();
});
