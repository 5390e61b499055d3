// The page is written in English, and ja.json has it in Japanese: the page's own words, and the worker's messages.
const CHOICE = "nvstream-language";
const NAMES = { en: "English", ja: "日本語" };
const ENGLISH = { page: {}, patterns: [] };

/** It is fetched at the start, so that the switch works while the worker is down. */
const japanese = fetch("static/ja.json").then(async (response) => {
  const { page, worker } = await response.json();
  return { page, patterns: Object.entries(worker).map(compile) };
}).catch(() => ENGLISH);
let catalogue = ENGLISH;
const redraws = [];

export let language = "en";
export const figure = (number) => Math.round(number).toLocaleString(language);

/** The page changes its language in place, so whatever shows words must say how to show them again. */
export const onLanguage = (redraw) => redraws.push(redraw);

const translated = (text) => (Object.hasOwn(catalogue.page, text) ? catalogue.page[text] : text);

/** One of the page's own phrases, with `values` in place of {0}, {1} and so on. */
export const t = (text, ...values) => translated(text).replace(/\{(\d)\}/g, (_, place) => values[place]);

/** In a message's pattern, {} stands for a user's words and {*} for another message. */
function compile([english, wording]) {
  const literals = english.split(/\{\*?\}/).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return { pattern: new RegExp(`^${literals.join("(.+?)")}$`, "s"), holes: english.match(/\{\*?\}/g), wording };
}

/** A reason or an error, which are always given in English. The first pattern that fits is taken, if any does. */
export function said(message) {
  for (const { pattern, holes, wording } of catalogue.patterns) {
    const values = message.match(pattern)?.slice(1);
    if (values) return wording.replace(/\{(\d)\}/g, (_, at) => (holes[at] === "{*}" ? said(values[at]) : values[at]));
  }
  return message;
}

// These are collected before any user's words are on the page.
const labels = [...document.querySelectorAll("*")].flatMap((node) => ["aria-label", "placeholder", "title"].map((name) => node.getAttributeNode(name)));
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) labels.push(texts.currentNode);
const originals = labels.filter(Boolean).map((node) => [node, node.nodeValue]);

const switcher = document.querySelector("#language");

async function choose(tag) {
  const other = tag === "en" ? "ja" : "en";
  Object.assign(switcher, { lang: other, textContent: NAMES[other] });
  catalogue = tag === "en" ? ENGLISH : await japanese;
  document.documentElement.lang = language = tag;
  for (const [node, english] of originals) node.nodeValue = english.replace(/\S.*\S/s, translated);
  for (const redraw of redraws) redraw();
}

switcher.onclick = () => {
  localStorage.setItem(CHOICE, switcher.lang);
  choose(switcher.lang);
};
const preferred = navigator.languages.map((tag) => tag.slice(0, 2));
choose([localStorage.getItem(CHOICE), ...preferred, "en"].find((tag) => Object.hasOwn(NAMES, tag)));
