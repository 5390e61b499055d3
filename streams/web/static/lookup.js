// Looks up a word: why it has its form, its group, and the rules about it.
import { call, get } from "./api.js";
import { $, afterTyping, button, element, fill, isTouching, loader, paragraph, span } from "./dom.js";
import { examples, preview, sightings, steps } from "./evidence.js";
import { said, t } from "./language.js";
import { decide } from "./outbox.js";
import { ruleContent } from "./rules.js";
import { describe, spelling } from "./spelling.js";

const tip = $("#group-preview");
const dialog = $("#confirm");

const loadPreview = async (label, wish) => wish && { label, changes: await call("POST", "api/preview", wish) };
const drawPreview = ({ label, changes }) => preview(t("“{0}” changes", label), changes);
const showTip = loader(tip, loadPreview, drawPreview);
const showInDialog = loader(dialog.querySelector(".changes"), loadPreview, drawPreview);
const hideTip = () => showTip();

/** The preview opens on the side of its row that has more room, so it is on the screen and hides no part of the row. */
async function pointAt(node, label, wish) {
  if (isTouching()) return;
  await showTip(label, wish);
  if (!node.matches(":hover, :focus")) return;
  const { top, bottom, left, width } = node.closest("li").getBoundingClientRect();
  const [above, below] = top > innerHeight - bottom ? ["auto", `${innerHeight - top}px`] : [`${bottom}px`, "auto"];
  Object.assign(tip.style, { inset: `${above} auto ${below} ${left}px`, width: `${width}px` });
}

async function askFirst(label, wish) {
  await showInDialog(label, wish);
  fill(dialog.querySelector("h2"), describe(wish));
  dialog.querySelector("form").onsubmit = ({ submitter }) => {
    if (submitter.value) decide(wish);
  };
  dialog.showModal();
}

function choice(label, className, kind, ...words) {
  const wish = { kind, words };
  const node = button(label, className, () => {
    hideTip();
    if (isTouching()) askFirst(label, wish);
    else decide(wish);
  });
  node.onpointerenter = node.onfocus = () => pointAt(node, label, wish);
  node.onpointerleave = node.onblur = hideTip;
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

async function loadGroup() {
  const word = $("#word").value.trim();
  return word && get("api/group", { word });
}

export const refreshGroup = loader($("#group"), loadGroup, (group) => {
  const { word, canonical, members, counts, rules, matches } = group;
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
