// Looks up a word: why it has its form, its group, and the rules about it.
import { call, get } from "./api.js";
import { $, afterTyping, button, element, loader, paragraph, span } from "./dom.js";
import { examples, preview, sightings, steps } from "./evidence.js";
import { said, t } from "./language.js";
import { decide } from "./outbox.js";
import { ruleContent } from "./rules.js";
import { spelling } from "./spelling.js";

const showPreview = loader($("#group-preview"), async (label, rule) =>
  rule ? preview(t("“{0}” changes", label), await call("POST", "api/preview", rule)) : [],
);

function choice(label, className, kind, ...words) {
  const node = button(label, className, () => {
    decide(kind, ...words);
    showPreview();
  });
  node.onpointerenter = node.onfocus = () => showPreview(label, { kind, words });
  return node;
}

function member(word, count, canonical) {
  const actions =
    word === canonical
      ? span("tag canonical", t("Canonical"))
      : [choice(t("Make canonical"), "", "canonical", word), choice(t("Split off"), "reject", "apart", word, canonical)];
  return element("li", {}, spelling(word, canonical), count > 0 && sightings(count), element("div", { className: "actions" }, actions));
}

function whetherSeen({ seen, recordable, members }) {
  if (seen) return members.length === 1 && t("No variants so far.");
  return recordable ? t("No document has held this spelling yet.") : t("Documents may have held this spelling: the lexicon keeps no record of it.");
}

export const refreshGroup = loader($("#group"), async () => {
  const word = $("#word").value.trim();
  if (!word) return [];
  const group = await get("api/group", { word });
  const { canonical, members, counts, rules, matches } = group;
  const note = whetherSeen(group);
  return [
    element("ul", { className: "members" }, members.map((spelled, place) => member(spelled, counts[place], canonical))),
    group.why_it_stays ? paragraph("reason", t("It stays: {0}", said(group.why_it_stays))) : steps(group.steps),
    examples(word, group.examples),
    note && paragraph("aside", note),
    rules.length > 0 && element("ul", { className: "rules" }, rules.map((rule) => element("li", {}, ruleContent(rule)))),
    matches.length > 0 && paragraph("matches aside", t("Also in"), matches.map((match) => button(spelling(match), "pill", () => lookUp(match)))),
  ];
});

function showGroup() {
  showPreview();
  return refreshGroup();
}

/** It scrolls once the group is there, since only then is the panel's size known. */
export async function lookUp(word) {
  $("#word").value = word;
  await showGroup();
  $("#lookup").scrollIntoView({ block: "nearest" });
}

afterTyping($("#word"), showGroup);
