// The rules in force, and the form that adds one.
import { call, get } from "./api.js";
import { $, afterTyping, button, element, fill, loader, span } from "./dom.js";
import { preview } from "./evidence.js";
import { language, onLanguage, t } from "./language.js";
import { List } from "./list.js";
import { cancel, decide, entries, isWaiting, outbox, ruleKey, undo } from "./outbox.js";
import { describe } from "./spelling.js";

const form = $("#new-rule");
const { kind, word, other } = form.elements;

/** A held row outlives its rule, so it says what became of it. */
function actions(rule) {
  const own = entries.findLast((entry) => entry.isUndo && ruleKey(entry.rule) === ruleKey(rule));
  if (own && isWaiting(own)) return [span("tag pending", t("Pending")), button(t("Cancel"), "", () => cancel(own))];
  return ["done", "needless"].includes(own?.state) ? span("tag", t("Undone")) : button(t("Undo"), "undo", () => undo(rule));
}

export function ruleContent(rule) {
  const description = describe(rule);
  description.title = new Date(rule.time).toLocaleString(language);
  return [description, element("div", { className: "actions" }, actions(rule))];
}

export const rules = new List($("#rules"), {
  load: (query) => get("api/rules", query).then(({ rules, total }) => ({ items: rules, total })),
  keyOf: ruleKey,
  draw: (row, rule) => fill(row, ruleContent(rule)),
  mark(row, rule) {
    fill(row.lastChild, actions(rule));
    row.classList.toggle("closed", !row.querySelector(".undo"));
  },
});

const wordsTyped = () => (other.disabled ? [word] : [word, other]).map((field) => field.value.trim());
const wish = () => ({ kind: kind.value, words: wordsTyped(), directed: true });

const showPreview = loader(
  $("#rule-preview"),
  async () => wordsTyped().every(Boolean) && call("POST", "api/preview", wish()),
  (changes) => preview(t("Adding it changes"), changes),
);

function showFields() {
  other.disabled = other.hidden = ["protect", "canonical"].includes(kind.value);
  other.placeholder = kind.value === "merge" ? t("is written as") : t("Other word");
}

function changeKind() {
  showFields();
  showPreview();
}

kind.onchange = changeKind;
// Going back restores a form's values without a change event, and some browsers do so only after pageshow.
addEventListener("pageshow", () => setTimeout(changeKind));
onLanguage(showFields);
showFields();
afterTyping(word, showPreview);
afterTyping(other, showPreview);
form.onsubmit = (event) => {
  event.preventDefault();
  decide(wish());
};

// The words stay until the rule is saved, so that one that is refused can be corrected.
outbox.addEventListener("answer", ({ detail: entry }) => {
  const isTyped = entry.directed && JSON.stringify([entry.kind, entry.words]) === JSON.stringify([kind.value, wordsTyped()]);
  if (isTyped && entry.rule) word.value = other.value = "";
  showPreview();
});
