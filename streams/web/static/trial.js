// Tries a sentence, and shows each change with its steps, and why other words stay.
import { call } from "./api.js";
import { rejectStep } from "./choices.js";
import { $, afterTyping, button, element, loader, span } from "./dom.js";
import { steps } from "./evidence.js";
import { said, t } from "./language.js";
import { lookUp } from "./lookup.js";
import { spelling } from "./spelling.js";

const leftAlone = (word) =>
  element("li", {}, spelling(word.spelling), " ", span("tag", t("stays, not {0}", word.offered)), " ", span("reason", said(word.reason)));

async function load() {
  const text = $("#sentence").value;
  return text.trim() && call("POST", "api/explain", { text });
}

export const refreshTrial = loader($("#result"), load, ({ tokens, changes, left }) => {
  const parts = changes.map(({ start, spelling: written, becomes }, place) => [
    tokens.slice(changes[place - 1]?.end ?? 0, start).join(""),
    button(element("ruby", {}, element("ins", {}, becomes), element("rt", {}, written)), "rewrite", () => lookUp(written)),
  ]);
  const rest = tokens.slice(changes.at(-1)?.end ?? 0).join("");
  const distinct = new Map(changes.map((change) => [JSON.stringify(change.steps), change.steps]));
  return [
    element("p", { className: "sentence", lang: "ja" }, parts, rest, changes.length === 0 && span("tag", t("unchanged"))),
    [...distinct.values()].map((each) => steps(each, rejectStep)),
    left.length > 0 && element("ul", { className: "steps left" }, left.map(leftAlone)),
  ];
});

afterTyping($("#sentence"), refreshTrial);
