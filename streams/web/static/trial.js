// Tries a sentence, and shows each change with its steps.
import { call } from "./api.js";
import { $, afterTyping, button, element, loader, span } from "./dom.js";
import { steps } from "./evidence.js";
import { t } from "./language.js";
import { lookUp } from "./lookup.js";

export const refreshTrial = loader($("#result"), async () => {
  const text = $("#sentence").value;
  if (!text.trim()) return [];
  const { tokens, changes } = await call("POST", "api/explain", { text });
  const parts = changes.map(({ start, spelling, becomes }, place) => [
    tokens.slice(changes[place - 1]?.end ?? 0, start).join(""),
    button(element("ruby", {}, element("ins", {}, becomes), element("rt", {}, spelling)), "rewrite", () => lookUp(spelling)),
  ]);
  const rest = tokens.slice(changes.at(-1)?.end ?? 0).join("");
  const distinct = new Map(changes.map((change) => [JSON.stringify(change.steps), change.steps]));
  return [
    element("p", { className: "sentence", lang: "ja" }, parts, rest, changes.length === 0 && span("tag", t("unchanged"))),
    [...distinct.values()].map(steps),
  ];
});

afterTyping($("#sentence"), refreshTrial);
