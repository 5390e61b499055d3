import { onLanguage, said } from "./language.js";

export const $ = (selector) => document.querySelector(selector);

/** Strings among the children become text nodes. That is the only way that users' words reach the page. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const span = (className, ...children) => element("span", { className }, children);
export const paragraph = (className, ...children) => element("p", { className }, children);

/** The second click of a double click is ignored: by then another button may be under the pointer. */
export function button(label, className, action) {
  const onclick = (event) => {
    if (event.detail < 2) action();
  };
  return element("button", { type: "button", className, onclick }, label);
}

/** Give `target` these children. If they look the same it keeps its own, with their focus and any click begun on them. */
export function fill(target, ...children) {
  const next = element("div", {}, children).childNodes;
  const own = target.childNodes;
  if (own.length === next.length && [...own].every((node, place) => node.isEqualNode(next[place]))) return;
  const hadFocus = target.contains(document.activeElement);
  target.replaceChildren(...next);
  if (hadFocus) target.closest("[tabindex]")?.focus({ preventScroll: true });
}

// A pointer that only rests somewhere while its owner works by keyboard is not about to click.
let isPointing = true;
let pointerType;
addEventListener("pointerdown", (event) => (pointerType = event.pointerType), true);
addEventListener("keydown", () => (isPointing = false), true);
for (const type of ["pointermove", "pointerdown", "wheel"]) addEventListener(type, () => (isPointing = true), true);

export const isPointedAt = (node) => isPointing && node.matches(":hover");

/** A finger cannot point at a button without pressing it. */
export const isTouching = () => isPointing && pointerType === "touch";

/** Call `action` when the typing in a field pauses, but not for the unfinished text of an IME. */
export function afterTyping(field, action) {
  let timer;
  for (const type of ["input", "compositionend"]) {
    field.addEventListener(type, (event) => {
      clearTimeout(timer);
      if (!event.isComposing) timer = setTimeout(action, 150);
    });
  }
}

/** Returns a function that shows in `target` what `load` gives, if anything. An answer that a newer call has overtaken is dropped. */
export function loader(target, load, draw) {
  let latest = 0;
  let shown;
  const show = () => fill(target, shown instanceof Error ? paragraph("error", said(shown.message)) : shown && draw(shown));
  onLanguage(show);
  return async (...values) => {
    const turn = ++latest;
    const loaded = await load(...values).catch((error) => error);
    if (turn !== latest) return;
    shown = loaded;
    show();
  };
}
