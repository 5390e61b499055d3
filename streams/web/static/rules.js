// The rules in force, and the form that adds one.
import { call, get } from "./api.js";
import { $, afterTyping, button, element, fill, loader, span } from "./dom.js";
import { preview } from "./evidence.js";
import { language, t } from "./language.js";
import { List } from "./list.js";
import { decide, entries, isWaiting, undo } from "./outbox.js";
import { describe } from "./spelling.js";

const form = $("#new-rule");
const { kind, word, other } = form.elements;

export function ruleContent(rule) {
  const description = describe(rule);
  description.title = new Date(rule.time).toLocaleString(language);
  return [description, element("div", { className: "actions" }, button(t("Undo"), "", () => undo(rule)))];
}

/** A held row outlives its rule, so it says what became of it. */
function mark(row, rule) {
  const own = entries.findLast((entry) => entry.isUndo && entry.rule?.id === rule.id && entry.state !== "refused");
  row.classList.toggle("closed", Boolean(own));
  fill(row.lastChild, own ? span("tag", isWaiting(own) ? t("Pending") : t("Undone")) : ruleContent(rule)[1].firstChild);
}

export const rules = new List($("#rules"), {
  load: (query) => get("api/rules", query).then(({ rules, total }) => ({ items: rules, total })),
  keyOf: (rule) => String(rule.id),
  draw: (row, rule) => fill(row, ruleContent(rule)),
  mark,
});

const wordsTyped = () => (other.disabled ? [word] : [word, other]).map((field) => field.value.trim());

const showPreview = loader($("#rule-preview"), async () => {
  const words = wordsTyped();
  return words.every(Boolean) ? preview(t("Adding it changes"), await call("POST", "api/preview", { kind: kind.value, words })) : [];
});

function showFields() {
  other.disabled = other.hidden = ["protect", "canonical"].includes(kind.value);
  other.placeholder = kind.value === "merge" ? t("is written as") : t("Other word");
  showPreview();
}

kind.onchange = showFields;
// Going back restores a form's values without a change event, and some browsers do so only after pageshow.
addEventListener("pageshow", () => setTimeout(showFields));
showFields();
afterTyping(word, showPreview);
afterTyping(other, showPreview);
form.onsubmit = (event) => {
  event.preventDefault();
  decide(kind.value, ...wordsTyped());
  word.value = other.value = "";
  showPreview();
};
