// Shows words and rules, with the characters in which two spellings differ marked.
import { element, span } from "./dom.js";
import { t } from "./language.js";

const INVISIBLE = /[\p{C}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}]/gu;
const MAX_COMPARED = 200;
const segmenter = new Intl.Segmenter("ja");

const characters = (word) => Array.from(segmenter.segment(word), (part) => part.segment);

/** For each character of `word`, whether it is in the longest sequence that `other` shares. */
function shared(word, other) {
  if (word.length > MAX_COMPARED || other.length > MAX_COMPARED) return word.map(() => true);
  const longest = Array.from({ length: word.length + 1 }, () => new Uint8Array(other.length + 1));
  for (let i = word.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      longest[i][j] = word[i] === other[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const flags = word.map(() => false);
  for (let i = 0, j = 0; i < word.length && j < other.length; ) {
    if (word[i] === other[j]) [flags[i++], j] = [true, j + 1];
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return flags;
}

const codePoint = (character) => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

/** Two spellings may differ only in a character that has no shape, so those are named. */
function visible(text) {
  const hidden = text.match(INVISIBLE) ?? [];
  return [text.replace(INVISIBLE, ""), ...hidden.map((character) => element("small", {}, codePoint(character)))];
}

export function spelling(word, other = word) {
  const own = characters(word);
  const flags = shared(own, characters(other));
  const node = element("span", { className: "word", lang: "ja" });
  own.forEach((character, index) => {
    if (flags[index]) return node.append(...visible(character));
    if (index === 0 || flags[index - 1]) node.append(element("mark"));
    node.lastChild.append(...visible(character));
    node.lastChild.title = `${node.lastChild.title} ${[...character].map(codePoint).join(" ")}`.trim();
  });
  return node;
}

export function pair(from, sign, to) {
  const between = element("span", { className: "sign" }, ` ${sign} `);
  return element("span", { className: "pair" }, spelling(from, to), between, spelling(to, from));
}

const kinds = () => ({ merge: t("Merged"), apart: t("Kept apart"), protect: t("Protected"), canonical: t("Canonical"), style: t("House style") });
const wishes = () => ({ merge: t("Merge"), apart: t("Keep apart"), protect: t("Protect"), canonical: t("Make canonical"), style: t("House style") });

/** A rule, or without an `id` the wish for one. The arrow of a merge points at the spelling that wins. */
export function describe({ kind, words, id, canonical = words.at(-1) }) {
  const [word, other] = words;
  const isOutranked = kind !== "apart" && canonical !== words.at(-1);
  return span(
    "rule",
    id && span("id", t("Rule {0}", id)),
    span(`tag ${kind}`, (id ? kinds : wishes)()[kind]),
    other === undefined ? spelling(word) : pair(word, kind === "merge" ? "→" : "≠", other),
    isOutranked && span("aside", t("now written {0}", canonical)),
  );
}
