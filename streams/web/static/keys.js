// Review without the mouse. The footer of the page lists these keys.
import { neighbour } from "./cards.js";
import { undo } from "./decisions.js";
import { $ } from "./dom.js";

const firstOf = (panel) => $(`${panel} .cards > li:not(.deciding)`);

function move(row, direction) {
  (row ? neighbour(row, direction) : (firstOf("#suggestions") ?? firstOf("#discoveries")))?.focus();
}

const ACTIONS = {
  Escape: () => document.activeElement.blur(),
  j: (row) => move(row, 1),
  k: (row) => move(row, -1),
  ArrowDown: (row) => move(row, 1),
  ArrowUp: (row) => move(row, -1),
  d: () => firstOf("#discoveries")?.focus(),
  s: () => firstOf("#suggestions")?.focus(),
  a: (row) => row?.querySelector(".accept")?.click(),
  r: (row) => row?.querySelector(".reject")?.click(),
  g: (row) => row?.querySelector(".title").click(),
  u: () => undo(),
  t: () => $("#sentence").select(),
  "/": () => $("#word").select(),
};

addEventListener("keydown", (event) => {
  if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  const row = event.target.closest(".cards > li");
  const isScrolling = event.key.startsWith("Arrow") && !row;
  const isTyping = event.key !== "Escape" && event.target.matches("input, textarea, select");
  if (!Object.hasOwn(ACTIONS, event.key) || isScrolling || isTyping) return;
  event.preventDefault();
  // A key that is held down may move through the list, but must not decide all of it.
  if (!(event.repeat && ["a", "r", "u"].includes(event.key))) ACTIONS[event.key](row);
});
