// Says what came of each decision. Good news fades; a refusal stays until it is dismissed.
import { $, button, element, fill, paragraph, span } from "./dom.js";
import { figure, said, t } from "./language.js";
import { dismiss, entries, isUnread, isWaiting, lastDecision, outbox, takeBack } from "./outbox.js";
import { describe } from "./spelling.js";

const TOAST_MS = 8000;
let toastTimer;
let hindrance = "";

export function toast(...content) {
  $("#toast").replaceChildren(...element("div", {}, content).childNodes);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), TOAST_MS);
}

export function undoLast() {
  const made = lastDecision();
  if (made) takeBack(made);
  else toast(t("Nothing to undo."));
}

function announce(entry) {
  const { state, isUndo, rule, moved } = entry;
  const effect = moved > 0 && span("aside", t("Spellings changed: {0}", figure(moved)));
  if (state === "refused") toast();
  else if (state === "done" && isUndo) toast(t("Undone:"), describe({ ...rule, canonical: undefined }), effect);
  else if (state === "done") toast(describe(rule), effect, button(t("Undo"), "", () => takeBack(entry)));
  else if (isUndo) toast(rule ? t("Rule {0} was undone already.", rule.id) : t("Nothing was undone: your last decision made no rule."));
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
export const whyWaiting = () => hindrance || said(entries.find(isWaiting)?.obstacle ?? "");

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
show();
