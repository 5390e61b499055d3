// Looks up a word: why it has its form, its group, and the rules about it.
import { get } from "./api.js";
import { choice, hideTip, rejectStep } from "./choices.js";
import { $, afterTyping, button, element, loader, paragraph, span } from "./dom.js";
import { examples, sightings, steps } from "./evidence.js";
import { said, t } from "./language.js";
import { ruleContent } from "./rules.js";
import { spelling } from "./spelling.js";

function member(word, count, canonical) {
  const actions =
    word === canonical
      ? span("tag canonical", t("Canonical"))
      : [choice(t("Make canonical"), "", "canonical", word), choice(t("Split off"), "reject", "apart", word, canonical)];
  return element("li", {}, spelling(word, canonical), count > 0 && sightings(count), element("div", { className: "actions" }, actions));
}

function whetherSeen({ seen, recordable, members }) {
  if (seen) return members.length === 1 && t("No variants so far.");
  return recordable ? t("No document has contained this spelling yet.") : t("Documents may have contained this spelling: the lexicon keeps no record of it.");
}

async function loadGroup() {
  const word = $("#word").value.trim();
  return word && get("api/group", { word });
}

export const refreshGroup = loader($("#group"), loadGroup, (group) => {
  const { word, canonical, members, counts, rules, matches } = group;
  const note = whetherSeen(group);
  return [
    element("ul", { className: "members" }, members.map((spelled, place) => member(spelled, counts[place], canonical))),
    group.why_it_stays ? paragraph("reason", t("It stays: {0}", said(group.why_it_stays))) : steps(group.steps, rejectStep, { variant: word, canonical }),
    examples(word, group.examples),
    note && paragraph("aside", note),
    rules.length > 0 && element("ul", { className: "rules" }, rules.map((rule) => element("li", {}, ruleContent(rule)))),
    matches.length > 0 && paragraph("matches aside", t("Also in"), matches.map((match) => button(spelling(match), "pill", () => lookUp(match)))),
  ];
});

function showGroup() {
  hideTip();
  return refreshGroup();
}

/** It scrolls once the group is there, since only then is the panel's size known. */
export async function lookUp(word) {
  $("#word").value = word;
  await showGroup();
  $("#lookup").scrollIntoView({ block: "nearest" });
}

afterTyping($("#word"), showGroup);
