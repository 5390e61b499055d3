// Buttons that add a rule. A pointer sees what it would change before the click, and a finger is asked first.
import { call } from "./api.js";
import { $, button, fill, isTouching, loader } from "./dom.js";
import { preview } from "./evidence.js";
import { t } from "./language.js";
import { decide } from "./outbox.js";
import { describe } from "./spelling.js";

const tip = $("#choice-preview");
const dialog = $("#confirm");

const loadPreview = async (label, wish) => wish && { label, changes: await call("POST", "api/preview", wish) };
const drawPreview = ({ label, changes }) => preview(t("“{0}” changes", label), changes);
const showTip = loader(tip, loadPreview, drawPreview);
const showInDialog = loader(dialog.querySelector(".changes"), loadPreview, drawPreview);
export const hideTip = () => showTip();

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

export function choice(label, className, kind, ...words) {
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

/** The way to stop a step wherever it is taken, which rejecting one word that holds it does not. */
export function rejectStep({ kind, spelling, becomes }) {
  if (["folding", "rule"].includes(kind) || spelling === becomes) return false;
  const words = kind === "context" ? ["protect", spelling] : ["apart", spelling, becomes];
  return choice(t("Reject {0} → {1}", spelling, becomes), "veto", ...words);
}
