// The lists that are reviewed: discoveries, rewrites and suggestions.
import { call, get } from "./api.js";
import { rejectStep } from "./choices.js";
import { $, button, element, fill, paragraph, span } from "./dom.js";
import { preview, sourceTag, steps, usage } from "./evidence.js";
import { said, t } from "./language.js";
import { List } from "./list.js";
import { lookUp } from "./lookup.js";
import { pending } from "./messages.js";
import { decide, entries, isOwn, isUnread, isWaiting, outbox, undo } from "./outbox.js";
import { describe, pair } from "./spelling.js";

const wordsOf = (item) => [item.variant, item.canonical];
const keyOf = (item) => JSON.stringify(wordsOf(item));
const isAbout = ({ kind, words }, item) =>
  kind === "protect" && item.rejection ? words[0] === item.variant : wordsOf(item).every((word) => words.includes(word));

/** The worker's verdict on each item: whether its two words are one now, and by which rule. */
const verdicts = new WeakMap();
const verdictOn = (item) => verdicts.get(item) ?? { askedAt: 0 };
/** Answered decisions, each with the count of loads begun by then. Verdicts asked for before that are out of date. */
const answeredAt = new WeakMap();
let loads = 0;

/** Asks about the rows on show too, since a held row may have left the page that the worker gives. */
async function withVerdicts(list, path, name, query) {
  const askedAt = ++loads;
  const { [name]: items, total } = await get(path, { ...query, preview: "" });
  const all = [...items, ...list.shown.values()];
  const pairs = [...new Map(all.map((item) => [keyOf(item), wordsOf(item)]))];
  const answer = pairs.length > 0 && (await call("POST", "api/verdicts", { pairs: pairs.map(([, words]) => words) }));
  const byKey = new Map(pairs.map(([key], place) => [key, { ...answer.verdicts[place], askedAt }]));
  for (const item of all) if (!(verdicts.get(item)?.askedAt > askedAt)) verdicts.set(item, byKey.get(keyOf(item)));
  return { items, total };
}

function draw(row, item, sign, reasons, decision, actions) {
  if (!row.firstChild) {
    const title = button(pair(item.variant, sign, item.canonical), "title", () => lookUp(item.variant));
    title.title = t("Show the group");
    const parts = ["details", "outcome"].map((className) => element("div", { className }));
    row.append(title, element("div", { className: "actions" }, actions), ...parts);
  }
  fill(
    row.querySelector(".details"),
    reasons,
    usage(item.variant, item.count, item.examples),
    item.canonical_examples && item.canonical !== item.variant && usage(item.canonical, item.canonical_count, item.canonical_examples),
    item.preview && preview(decision, item.preview),
    paragraph(
      "facts",
      item.source && [sourceTag(item.source), element("meter", { value: item.score, ariaLabel: t("Score") }), span("score", item.score.toFixed(2))],
    ),
  );
}

/** The decision keeps its card, so that an undo can show it again at once. The tab stores no sentence. */
function action(label, className, kind, list, item) {
  const bare = { ...item, example: undefined, examples: [], canonical_examples: item.canonical_examples && [], preview: undefined };
  return button(label, className, () => decide(item.rejection ?? { kind, words: wordsOf(item) }, { list: list.panel.id, item: bare }));
}

function drawDiscovery(row, item) {
  const isRuled = item.source === "curator";
  const reasons = [steps(item.steps, rejectStep, item), isRuled && paragraph("aside", t("Without rules: {0}", item.previous))];
  draw(row, item, "→", reasons, t("Rejecting changes"), !isRuled && action(t("Reject"), "reject", "apart", discoveries, item));
}

function drawRewrite(row, item) {
  const reject = item.rejection && action(t("Reject"), "reject", item.rejection.kind, rewrites, item);
  draw(row, item, "→", steps(item.steps, rejectStep, item), t("Rejecting changes"), reject);
}

function drawSuggestion(row, item) {
  const actions = [action(t("Accept"), "accept", "merge", suggestions, item), action(t("Reject"), "reject", "apart", suggestions, item)];
  draw(row, item, "≈", paragraph("reason", said(item.reason)), t("Accepting changes"), actions);
}

/** A decision of this tab's that the card's verdict does not reflect yet. */
function underWay(item) {
  const isNews = (entry) => isWaiting(entry) || answeredAt.get(entry) >= verdictOn(item).askedAt;
  return entries.findLast((entry) => isAbout(entry, item) && isNews(entry));
}

/** Whether this tab has decided the card, and the worker does not show that yet. */
function isBeingDecided(item) {
  const own = underWay(item);
  return Boolean(own && !own.isUndo);
}

function decided(rule, item, prefix) {
  if (!rule) return t("The stream has settled this since.");
  return [prefix, describe(rule), isAbout(rule, item) && button(t("Undo"), "", () => undo(rule))];
}

/** The outcome lies over the card's foot and its buttons only hide, so nothing moves and no click meets a new button. */
function mark(row, item, settled) {
  const own = underWay(item);
  const last = entries.findLast((entry) => isAbout(entry, item));
  const failure = last && isUnread(last) && span("error", t("Yours was not saved."));
  const actions = row.querySelector(".actions");
  const isClosed = own ? !own.isUndo : Boolean(settled); // a new decision may follow an undo that is still on its way
  if (isClosed && actions.contains(document.activeElement)) row.focus({ preventScroll: true });
  actions.inert = isClosed;
  row.classList.toggle("closed", isClosed);
  const progress = own && (isWaiting(own) ? pending(own) : span("aside", t("Updating…")));
  fill(row.querySelector(".outcome"), progress ?? [failure, settled]);
}

function markDiscovery(row, item) {
  const { together = true, canonical, rule } = verdictOn(item);
  markOverruled(row, item, rule, item.source !== "curator" && (!together || canonical === item.variant));
}

function markRewrite(row, item) {
  const { offered = true, rule } = verdictOn(item);
  markOverruled(row, item, rule, !offered);
}

function markOverruled(row, item, rule, isOverruled) {
  const verb = rule && rule.kind !== "merge" && isAbout(rule, item) ? t("Rejected") : t("Overruled");
  row.classList.toggle("rejected", isOverruled);
  mark(row, item, isOverruled && decided(rule, item, rule && (isOwn(rule) ? verb : t("{0} by another reviewer", verb))));
}

function markSuggestion(row, item) {
  const { together, rule } = verdictOn(item);
  const isDecided = together || (rule && (isAbout(rule, item) || !suggestions.loaded.has(keyOf(item))));
  mark(row, item, isDecided && decided(rule, item, rule && !isOwn(rule) && t("Another reviewer was first:")));
}

export const discoveries = new List($("#discoveries"), {
  load: (query) => withVerdicts(discoveries, "api/events", "events", query),
  keyOf: (item) => item.id,
  draw: drawDiscovery,
  mark: markDiscovery,
});

export const rewrites = new List($("#rewrites"), {
  load: (query) => withVerdicts(rewrites, "api/rewrites", "rewrites", query),
  keyOf,
  draw: drawRewrite,
  mark: markRewrite,
});

/** The discoveries and the rewrites share a column. Resolves once the list is loaded. */
export async function reveal(list) {
  if (!list.panel.hidden) return;
  for (const each of [discoveries, rewrites]) each.panel.hidden = each !== list;
  await list.turnTo(0);
}

for (const [from, to] of [[discoveries, rewrites], [rewrites, discoveries]]) {
  from.panel.querySelector(".tab").onclick = () => {
    reveal(to);
    to.panel.querySelector(".tab").focus();
  };
}

export const suggestions = new List($("#suggestions"), {
  load: (query) => withVerdicts(suggestions, "api/suggestions", "suggestions", query),
  keyOf,
  draw: drawSuggestion,
  mark: markSuggestion,
  isBeingDecided,
});

outbox.addEventListener("return", ({ detail: { card } }) => {
  [discoveries, rewrites, suggestions].find(({ panel }) => panel.id === card?.list && !panel.hidden)?.returnTo(card.item);
});
outbox.addEventListener("answer", ({ detail }) => detail.rule && ["done", "needless"].includes(detail.state) && answeredAt.set(detail, loads));
