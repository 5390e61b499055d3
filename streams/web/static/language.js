// The page is written in English, and ja.json has it in Japanese: the page's own words, and the worker's messages.
const CHOICE = "nvstream-language";
const LANGUAGES = ["en", "ja"];

const preferred = navigator.languages.map((tag) => tag.slice(0, 2));
export const language = [localStorage.getItem(CHOICE), ...preferred, "en"].find((tag) => LANGUAGES.includes(tag));
const catalogue = language === "en" ? { page: {}, worker: {} } : await (await fetch("static/ja.json")).json();

export const figure = new Intl.NumberFormat(language, { maximumFractionDigits: 0 }).format;

const translated = (text) => (Object.hasOwn(catalogue.page, text) ? catalogue.page[text] : text);

/** One of the page's own phrases, with `values` in place of {0}, {1} and so on. */
export const t = (text, ...values) => translated(text).replace(/\{(\d)\}/g, (_, place) => values[place]);

// In a message's pattern, {} stands for a user's words and {*} for another message. The first that fits is taken.
const patterns = Object.entries(catalogue.worker).map(([english, japanese]) => {
  const literals = english.split(/\{\*?\}/).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return { pattern: new RegExp(`^${literals.join("(.+?)")}$`, "s"), holes: english.match(/\{\*?\}/g), japanese };
});

/** A reason or an error of the worker's, which are always English. One that is not in the catalogue stays so. */
export function said(message) {
  for (const { pattern, holes, japanese } of patterns) {
    const values = message.match(pattern)?.slice(1);
    if (values) return japanese.replace(/\{(\d)\}/g, (_, at) => (holes[at] === "{*}" ? said(values[at]) : values[at]));
  }
  return message;
}

// This runs before any user's words are on the page.
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/\S.*\S/s, translated);
for (const name of ["aria-label", "placeholder", "title"]) {
  for (const node of document.querySelectorAll(`[${name}]`)) node.setAttribute(name, translated(node.getAttribute(name)));
}
document.documentElement.lang = language;

const other = LANGUAGES.find((tag) => tag !== language);
Object.assign(document.querySelector("#language"), {
  lang: other,
  textContent: { en: "English", ja: "日本語" }[other],
  onclick() {
    localStorage.setItem(CHOICE, other);
    location.reload();
  },
});
