// Asks the worker for its status every second, and reloads the panels when there is news.
import { get, token } from "./api.js";
import { discoveries, rewrites, suggestions } from "./cards.js";
import { $, isPointedAt } from "./dom.js";
import { showConnection, showStatus } from "./header.js";
import "./keys.js";
import { refreshGroup } from "./lookup.js";
import { outbox, send } from "./outbox.js";
import { rules } from "./rules.js";
import { askForToken, dropRefusedToken } from "./token.js";
import { refreshTrial } from "./trial.js";

const POLL_MS = 1000;
const EVIDENCE_MS = 10_000; // other workers' counts and examples arrive without a new version of the lexicon
const LISTS = [suggestions, discoveries, rewrites, rules];
let shownNews;
let answers = 0;
let shownAnswers = 0;
let hasAskedForToken = false;
let running = Promise.resolve();
let queued;

const showLists = () => LISTS.forEach((list) => list.show());

async function loadPanels() {
  const heard = answers;
  const isGroupHeld = heard === shownAnswers && isPointedAt($("#group"));
  const lists = LISTS.map((list) => list.panel.hidden || list.refresh());
  await Promise.all([...lists, refreshTrial(), isGroupHeld || refreshGroup()]);
  shownAnswers = heard;
}

async function load() {
  const bearer = token.get();
  try {
    const status = await get("api/status");
    showStatus(status);
    if (status.authorized) send();
    else dropRefusedToken(bearer);
    const news = [status.lexicon_version, status.documents, status.authorized, answers, Math.floor(Date.now() / EVIDENCE_MS)].join();
    if (news !== shownNews) await loadPanels();
    shownNews = news;
  } catch (error) {
    shownNews = undefined;
    showConnection({ 401: "locked", 503: "starting" }[error.status] ?? "lost");
    if (error.status === 401) {
      dropRefusedToken(bearer);
      if (!hasAskedForToken) askForToken();
      hasAskedForToken = true;
    }
  }
  showLists();
}

/** One load at a time, so that an old answer never replaces a newer one. Those who ask meanwhile share the next. */
function refresh() {
  queued ??= running = running.then(() => {
    queued = undefined;
    return load();
  });
  return queued;
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

outbox.addEventListener("change", showLists);
outbox.addEventListener("answer", () => {
  answers++;
  refresh();
});
$("#token-dialog").addEventListener("close", refresh);
poll();
