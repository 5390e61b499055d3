// Says what came of each decision. Good news fades; a refusal stays until it is dismissed.
import { $, button, element, fill, paragraph, span } from "./dom.js";
import { figure, onLanguage, said, t } from "./language.js";
import { cancel, dismiss, entries, isUnread, isWaiting, lastDecision, outbox, takeBack } from "./outbox.js";
import { describe } from "./spelling.js";

const TOAST_MS = 8000;
let toastTimer;
let hindrance = "";

export function toast(...content) {
  $("#toast").replaceChildren(...element("div", {}, content).childNodes);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), TOAST_MS);
}

/** The keyboard goes back to the card, so that the next key decides that one anew. */
function undoAndReturn(made) {
  takeBack(made);
  outbox.dispatchEvent(new CustomEvent("return", { detail: made }));
}

export function undoLast() {
  const made = lastDecision();
  if (made) undoAndReturn(made);
  else toast(t("Nothing to undo."));
}

function announce(entry) {
  const { state, isUndo, rule, moved } = entry;
  const effect = moved > 0 && span("aside", t("Spellings changed: {0}", figure(moved)));
  if (state === "refused" || state === "cancelled") toast();
  else if (state === "done" && isUndo) toast(t("Undone:"), describe({ ...rule, canonical: undefined }), effect);
  else if (state === "done") toast(describe(rule), effect, !entry.isTakenBack && button(t("Undo"), "", () => undoAndReturn(entry)));
  else if (isUndo) toast(rule ? t("Rule {0} is no longer in force.", rule.id) : t("Nothing was undone: your last decision made no rule."));
  else toast(rule ? t("Already in force:") : t("Taken back before it was sent:"), describe(rule ?? entry));
}

function refusal(entry) {
  const title = entry.isUndo ? t("Not undone:") : t("Not saved:");
  return element(
    "li",
    { id: `refusal-${entry.key}` },
    paragraph("", element("strong", {}, title), describe({ kind: entry.kind, words: entry.words })),
    paragraph("error", said(entry.cause)),
    button(t("Dismiss"), "", () => dismiss(entry)),
  );
}

export function dismissOldest() {
  const entry = entries.find(isUnread);
  if (entry) dismiss(entry);
}

/** Why decisions are waiting, as far as the page can tell. */
const whyWaiting = () => hindrance || said(entries.find(isWaiting)?.obstacle ?? "");

/** A waiting entry, with the way to stop it. */
export function pending(entry) {
  const wish = entry.isUndo ? t("Undo") : describe({ kind: entry.kind, words: entry.words });
  const way = entry.isUndo ? button(t("Cancel"), "", () => cancel(entry)) : button(t("Undo"), "", () => takeBack(entry));
  return [span("tag pending", t("Pending")), wish, span("aside", whyWaiting()), way];
}

export function hinder(reason) {
  hindrance = reason;
  show();
}

function show() {
  const waiting = entries.filter(isWaiting).length;
  fill($("#pending"), waiting > 0 && [t("Decisions not saved yet: {0}", figure(waiting)), span("aside", whyWaiting())]);
  fill($("#refusals"), entries.filter(isUnread).map(refusal));
}

outbox.addEventListener("change", show);
outbox.addEventListener("answer", (event) => announce(event.detail));
onLanguage(() => {
  toast();
  show();
});
show();
