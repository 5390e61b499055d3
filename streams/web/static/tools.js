// The side panels: trying a sentence, looking up a word, and the rules in force.
import { call, get } from "./api.js";
import { decide, describe, undo } from "./decisions.js";
import { $, button, element, follow, reconcile } from "./dom.js";
import { spelling } from "./spelling.js";

const RULES_SHOWN = 100;

const refreshTrial = follow($("#sentence"), $("#result"), async (text) => {
  const { tokens, normalized, phrases } = await call("POST", "normalize", { text });
  const starts = new Map(phrases.map((phrase) => [phrase.start, phrase]));
  const parts = [];
  for (let start = 0; start < tokens.length; ) {
    const { end, canonical } = starts.get(start) ?? { end: start + 1, canonical: normalized[start] };
    const original = tokens.slice(start, end).join("");
    const rewrite = () => element("ruby", {}, element("ins", {}, canonical), element("rt", {}, original));
    parts.push(original === canonical ? original : button(rewrite(), "rewrite", () => lookUp(original)));
    start = end;
  }
  const isUnchanged = parts.every((part) => typeof part === "string");
  return [...parts, isUnchanged && element("span", { className: "tag", lang: "en" }, "unchanged")];
});

function member(word, canonical) {
  const actions = [
    button("Make canonical", "", () => decide("canonical", word)),
    button("Split off", "reject", () => decide("apart", word, canonical)),
  ];
  const isCanonical = word === canonical;
  const label = element("span", { className: "tag canonical" }, "Canonical");
  return element("li", {}, spelling(word, canonical), element("div", { className: "actions" }, isCanonical ? label : actions));
}

const refreshGroup = follow($("#word"), $("#group"), async (word) => {
  const { seen, canonical, members, rules, matches } = await get("api/group", { word });
  const note = (...content) => element("p", { className: "aside" }, ...content);
  const links = matches.map((match) => button(spelling(match), "pill", () => lookUp(match)));
  return [
    element("ul", { className: "members" }, members.map((spelled) => member(spelled, canonical))),
    !seen ? note("No document has held this spelling yet.") : members.length === 1 && note("No variants so far."),
    rules.length > 0 && element("ul", { className: "rules" }, rules.map(ruleRow)),
    links.length > 0 && element("p", { className: "matches aside" }, "Also in", links),
  ];
});

export function lookUp(word) {
  $("#word").value = word;
  $("#lookup").scrollIntoView({ block: "nearest" });
  refreshGroup();
}

function ruleRow(rule) {
  const title = `Rule ${rule.id}, ${new Date(rule.time).toLocaleString()}`;
  const actions = element("div", { className: "actions" }, button("Undo", "", () => undo(rule.id)));
  return element("li", { title }, describe(rule), actions);
}

export async function refreshTools(rules) {
  reconcile($("#rules > .rules"), rules.slice(0, RULES_SHOWN), (rule) => String(rule.id), ruleRow);
  await Promise.all([refreshTrial(), refreshGroup()]);
}

const form = $("#new-rule");
const { kind, word, other } = form.elements;
kind.onchange = () => {
  other.disabled = other.hidden = ["protect", "canonical"].includes(kind.value);
};
form.onsubmit = async (event) => {
  event.preventDefault();
  const words = (other.disabled ? [word] : [word, other]).map((field) => field.value.trim());
  if (await decide(kind.value, ...words)) word.value = other.value = "";
};
