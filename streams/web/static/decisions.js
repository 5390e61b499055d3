// Makes and undoes rules, and says what came of it.
import { askForToken, call } from "./api.js";
import { $, button, element } from "./dom.js";
import { pair, spelling } from "./spelling.js";

const LABELS = { merge: "Merged", apart: "Kept apart", protect: "Protected", canonical: "Canonical" };
const made = []; // this tab's rules, the newest last
let queue = Promise.resolve();
let refresh = async () => {};
let toastTimer;

export function afterEachChange(action) {
  refresh = action;
}

export function describe({ kind, words: [word, other] }) {
  const words = other === undefined ? spelling(word) : pair(word, kind === "merge" ? "=" : "≠", other);
  return [element("span", { className: `tag ${kind}` }, LABELS[kind]), words];
}

function toast(className, ...content) {
  const node = $("#toast");
  node.className = className;
  node.replaceChildren(...content.filter(Boolean));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), className === "failed" ? 12_000 : 6_000);
}

/** Changes run in the order asked, so that an undo typed at once finds its rule. Resolves to whether it worked. */
function change(action) {
  queue = queue.then(async () => {
    try {
      await action().catch(async (error) => {
        if (error.status !== 401) throw error;
        if (!(await askForToken())) throw new Error("Nothing was changed: changes need the token.");
        await action();
      });
      await refresh();
      return true;
    } catch (error) {
      toast("failed", error.message);
      return false;
    }
  });
  return queue;
}

function effect(events) {
  const count = events.filter((event) => event.type !== "suggested").length;
  return count > 0 && element("span", { className: "aside" }, `${count} spelling${count > 1 ? "s" : ""} changed`);
}

export const decide = (kind, ...words) =>
  change(async () => {
    const { rule, events } = await call("POST", "api/rules", { kind, words });
    if (!made.includes(rule.id)) made.push(rule.id);
    toast("", ...describe(rule), effect(events), button("Undo", "", () => undo(rule.id)));
  });

/** Without an id, undoes this tab's last decision. */
export const undo = (id) =>
  change(async () => {
    id ??= made.at(-1);
    if (id === undefined) return toast("", "Nothing to undo.");
    const forget = () => made.includes(id) && made.splice(made.indexOf(id), 1);
    const { rule, events } = await call("DELETE", `api/rules/${id}`).catch((error) => {
      if (error.status === 404) forget();
      throw error;
    });
    forget();
    toast("", "Undone:", ...describe(rule), effect(events));
  });
