// The two lists that are reviewed: discoveries and suggestions.
import { get } from "./api.js";
import { decide, undo } from "./decisions.js";
import { $, button, element, reconcile } from "./dom.js";
import { pair } from "./spelling.js";
import { lookUp } from "./tools.js";

const discoveries = $("#discoveries .cards");
const suggestions = $("#suggestions .cards");
let events = [];
let rules = [];

const pairKey = (event) => JSON.stringify([event.variant, event.canonical]);
const shortTime = new Intl.DateTimeFormat([], { timeStyle: "medium", hourCycle: "h23" });
const shortDate = new Intl.DateTimeFormat([], { dateStyle: "medium" });

function when(text) {
  const time = new Date(text);
  const format = time.toDateString() === new Date().toDateString() ? shortTime : shortDate;
  return element("time", { dateTime: text, title: time.toLocaleString() }, format.format(time));
}

function card(event, sign, actions) {
  const isReleased = event.variant === event.canonical;
  const words = isReleased ? pair(event.variant, "≠", event.previous) : pair(event.variant, sign, event.canonical);
  const title = button(words, "title", () => lookUp(event.variant));
  title.title = "Show the group";
  const was = !isReleased && event.previous && event.previous !== event.variant ? ` (was ${event.previous})` : "";
  const facts = [
    element("span", { className: `tag ${event.source}` }, event.source),
    event.type === "changed" && element("span", { className: "tag" }, "changed"),
    element("meter", { value: event.score, ariaLabel: "Score" }),
    element("span", { className: "score" }, event.score.toFixed(2)),
    when(event.time),
  ];
  return element(
    "li",
    { tabIndex: -1 },
    title,
    element("div", { className: "actions" }, actions),
    element("p", { className: "reason" }, event.reason + was),
    element("p", { className: "facts" }, facts),
  );
}

function suggestionCard(event) {
  const answer = (kind) => async () => {
    if (row.classList.contains("deciding")) return;
    row.classList.add("deciding");
    // Moving on at once lets a reviewer type ahead of the broker.
    if (row.contains(document.activeElement)) (neighbour(row, 1) ?? neighbour(row, -1))?.focus();
    await decide(kind, event.variant, event.canonical);
    row.classList.remove("deciding");
  };
  const actions = [button("Accept", "accept", answer("merge")), button("Reject", "reject", answer("apart"))];
  const row = card(event, "≈", actions);
  return row;
}

function showVerdict(row, event) {
  const names = (rule) => rule.words.includes(event.variant) && rule.words.includes(event.canonical);
  const canReject = event.source !== "curator" && event.variant !== event.canonical;
  const rule = canReject ? rules.find((rule) => rule.kind === "apart" && names(rule)) : undefined;
  if (row.dataset.rule === String(rule?.id)) return;
  row.dataset.rule = rule?.id;
  row.classList.toggle("rejected", Boolean(rule));
  const actions = row.querySelector(".actions");
  if (actions.contains(document.activeElement)) row.focus();
  if (rule) {
    actions.replaceChildren(element("span", { className: "tag apart" }, "Rejected"), button("Undo", "", () => undo(rule.id)));
  } else if (canReject) {
    actions.replaceChildren(button("Reject", "reject", () => decide("apart", event.variant, event.canonical)));
  }
}

/** Rows must not slide away under the pointer or the keyboard, or the wrong one would be rejected. */
const isInUse = (list) => list.children.length > 0 && list.matches(":hover, :has(:focus-visible)");
const shownEvents = new WeakMap();

function showDiscoveries(force = false) {
  const isHeld = !force && (isInUse(discoveries) || discoveries.scrollTop > 0);
  if (!isHeld) {
    reconcile(discoveries, events, (event) => event.id, (event) => {
      const row = card(event, "→", []);
      shownEvents.set(row, event);
      return row;
    });
  }
  $("#held").hidden = events[0]?.id === discoveries.firstElementChild?.dataset.key;
  for (const row of discoveries.children) showVerdict(row, shownEvents.get(row));
}

function showSuggestions(open) {
  // While the queue is being worked through, newcomers wait at its end.
  const places = new Map([...suggestions.children].map((row, place) => [row.dataset.key, place]));
  const place = (event) => places.get(pairKey(event)) ?? places.size;
  if (isInUse(suggestions)) open.sort((a, b) => place(a) - place(b));
  reconcile(suggestions, open, pairKey, suggestionCard);
}

export function neighbour(row, direction) {
  do row = direction > 0 ? row.nextElementSibling : row.previousElementSibling;
  while (row?.classList.contains("deciding"));
  return row;
}

const loadEvents = async () => (await get("api/events", { source: $("#source").value })).events;

export async function refreshCards(rulesInForce) {
  const [newest, open] = await Promise.all([loadEvents(), get("api/suggestions")]);
  [events, rules] = [newest, rulesInForce];
  showDiscoveries();
  showSuggestions(open.suggestions);
}

function showNewest() {
  showDiscoveries(true);
  discoveries.scrollTop = 0;
}

$("#held").onclick = showNewest;
$("#source").onchange = async () => {
  events = await loadEvents();
  showNewest();
};
setInterval(showDiscoveries, 1000); // catches up once the list is left alone
