export const $ = (selector) => document.querySelector(selector);

/** Strings among the children become text nodes. That is the only way that users' words reach the page. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

/** The second click of a double click is ignored: by then another row's button may be under the pointer. */
export function button(label, className, action) {
  const onclick = (event) => {
    if (event.detail < 2) action();
  };
  return element("button", { type: "button", className, onclick }, label);
}

/**
 * Make the list show `items`. A row whose key is unchanged stays the same node in the same place,
 * so that it keeps the focus and a click that has begun on it.
 */
export function reconcile(list, items, keyOf, render) {
  const keys = new Set(items.map(keyOf));
  const kept = new Map();
  for (const row of [...list.children]) {
    if (keys.has(row.dataset.key)) kept.set(row.dataset.key, row);
    else row.remove();
  }
  let next = list.firstElementChild;
  for (const item of items) {
    const row = kept.get(keyOf(item)) ?? render(item);
    row.dataset.key = keyOf(item);
    if (row === next) next = next.nextElementSibling;
    else list.insertBefore(row, next);
  }
}

/** Show in `target` what `load` makes of a field's text, as it is typed. Returns a function that loads it again. */
export function follow(field, target, load) {
  let latest = 0;
  let timer;
  let shown;
  async function update() {
    const turn = ++latest;
    const text = field.value;
    const nodes = text.trim()
      ? await load(text).catch((error) => [element("p", { className: "error" }, error.message)])
      : [];
    const next = element("div", {}, nodes);
    if (turn !== latest || shown?.isEqualNode(next)) return;
    shown = next.cloneNode(true);
    target.replaceChildren(...next.childNodes);
  }
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, 150);
  });
  return update;
}
