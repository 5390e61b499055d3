// What a reviewer judges by: the steps of a change, how each spelling is used, and what a decision would change.
import { element, paragraph, span } from "./dom.js";
import { figure, said, t } from "./language.js";
import { pair, spelling } from "./spelling.js";

const MAX_EXAMPLES = 2;
const MAX_TERMS = 3;
const REACH = 12; // characters on either side of the word, so that an example fits on a line
const sources = () => ({ folding: t("Folding"), dictionary: t("Dictionary"), classifier: t("Classifier"), curator: t("Curator") });

export const sourceTag = (source) => span(`tag ${source}`, sources()[source]);

/** A step that is the whole of `change` need not name its words again. Any other gets the button that `action` gives. */
export function steps(list, action, change = {}) {
  const row = (step) => {
    const isWhole = step.spelling === change.variant && step.becomes === change.canonical;
    const words = step.spelling === step.becomes ? spelling(step.spelling) : pair(step.spelling, "→", step.becomes);
    const tag = step.kind === "context" ? span("tag classifier", t("Context")) : sourceTag(step.source);
    return element("li", {}, !isWhole && [words, " "], tag, " ", span("reason", said(step.reason)), !isWhole && action(step));
  };
  return element("ol", { className: "steps" }, list.map(row));
}

export const sightings = (count) => span("times", t("{0}×", figure(count)));

const leadUp = (text) => ([...text].length > REACH ? `…${[...text].slice(-REACH).join("")}` : text);
const runOn = (text) => ([...text].length > REACH ? `${[...text].slice(0, REACH).join("")}…` : text);

/** `parts` are text and nodes. The tooltip has the sentence uncut. */
function quote(title, parts) {
  const cut = (part, place) => (typeof part !== "string" ? part : place === 0 ? leadUp(part) : place === parts.length - 1 ? runOn(part) : part);
  return element("q", { lang: "ja", title }, parts.map(cut));
}

export function examples(word, sentences) {
  const marked = (sentence) => sentence.split(word).flatMap((part, place) => (place > 0 ? [element("b", {}, word), part] : part));
  return sentences.slice(0, MAX_EXAMPLES).map((sentence) => quote(sentence, marked(sentence)));
}

export function usage(word, count, sentences) {
  return element("div", { className: "usage" }, paragraph("", spelling(word), sightings(count)), examples(word, sentences));
}

const edit = ({ before, after }) => (before === after ? before : [element("del", {}, before), element("ins", {}, after)]);

/** `title` names the decision. The first term is the word itself, which shows the spelling that wins. */
export function preview(title, { refusal, terms, sentences }) {
  if (refusal) return paragraph("preview error", said(refusal));
  const moves = terms.slice(0, MAX_TERMS).map(({ before, after }) => pair(before, "→", after));
  const isIdle = terms.length + sentences.length === 0;
  const rest = isIdle ? t("nothing that has been seen") : terms.length > MAX_TERMS && t("and more");
  return element(
    "div",
    { className: "preview" },
    paragraph("", span("aside", title), moves, rest && span("aside", rest)),
    sentences.slice(0, MAX_EXAMPLES).map((pieces) => quote(pieces.map((piece) => piece.after).join(""), pieces.map(edit))),
  );
}
