// Review without the mouse. The footer of the page lists these keys.
import { discoveries, reveal, rewrites, suggestions } from "./cards.js";
import { $ } from "./dom.js";
import { dismissOldest, undoLast } from "./messages.js";
import { rules } from "./rules.js";

const LISTS = [suggestions, discoveries, rewrites, rules];
const IME_KEY_CODE = 229; // Safari ends a composition before the Enter that ends it, which only this gives away

const listInUse = () => LISTS.find((list) => list.panel.contains(document.activeElement));
const listAtHand = () => listInUse() ?? LISTS.find((list) => list.shown.size > 0 && !list.panel.hidden) ?? suggestions;
const move = (direction) => (row) => listAtHand().move(row, direction);
const goTo = (list) => () => (list.panel.hidden ? reveal(list).then(() => list.move()) : list.move());
const press = (selector) => (row) => row?.querySelector(`:scope:not(.closed) > .actions > ${selector}`)?.click();

const ACTIONS = {
  escape: () => document.activeElement.blur(),
  j: move(1),
  k: move(-1),
  arrowdown: move(1),
  arrowup: move(-1),
  d: goTo(discoveries),
  w: goTo(rewrites),
  s: goTo(suggestions),
  a: press(".accept"),
  r: press(".reject"),
  g: (row) => row?.querySelector(".title")?.click(),
  u: undoLast,
  x: dismissOldest,
  f: () => listAtHand().panel.querySelector(".search").select(),
  t: () => $("#sentence").select(),
  "/": () => $("#word").select(),
};

/** With an IME on, a key arrives as "Process", "ａ" or "ち". Then its place on the keyboard says which it is. */
function nameOf({ key, code }) {
  if (/^[ -~]+$/.test(key) && !["Process", "Unidentified"].includes(key)) return key.toLowerCase();
  return code === "Slash" ? "/" : code.replace(/^Key/, "").toLowerCase();
}

addEventListener("keydown", (event) => {
  const name = nameOf(event);
  const isInField = event.target.matches("input, textarea, select");
  if (isInField && (event.isComposing || event.keyCode === IME_KEY_CODE)) {
    if (name.endsWith("enter") && event.target.form) event.preventDefault();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (name === "enter" && event.target.matches(".search")) return listInUse().enter();
  const row = event.target.closest(".rows > li");
  const isScrolling = name.startsWith("arrow") && !row;
  if (!Object.hasOwn(ACTIONS, name) || isScrolling || (isInField && name !== "escape")) return;
  event.preventDefault();
  // A key that is held down may move through the list, but must not decide all of it.
  if (!(event.repeat && ["a", "r", "u", "x"].includes(name))) ACTIONS[name](row);
});
