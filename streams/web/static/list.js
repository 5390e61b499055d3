// A list with pages and a search, whose rows never slide away under the pointer and never strand the keyboard.
import { afterTyping, element, isPointedAt } from "./dom.js";
import { figure, onLanguage, said, t } from "./language.js";
import { toast } from "./messages.js";

const PAGE = 20;
const MAX_ROWS = 90;

export class List {
  /** What each row shows, by its key. */
  shown = new Map();
  /** The page that the worker gave last, which waits here while the rows are held. */
  loaded = new Map();
  /** That page and, in a queue, the cards after it: they take the place of decided ones even while the worker is down. */
  #fetched = [];
  #filters;
  #offset = 0;
  #wantedOffset = 0;
  #total = 0;
  #turn = 0;
  #latest;
  #isAskedFor = false; // a page that the reviewer asked for is shown whatever holds the rows

  /**
   * `load(query)` gives `{items, total}`. `draw(row, item)` fills a row, and `mark(row, item)` shows its state without
   * changing its size. A list with `isBeingDecided(item)` is a queue, which is worked off: it is refilled at its end, and
   * the keyboard passes its "closed" rows by.
   */
  constructor(panel, { load, keyOf, draw, mark, isBeingDecided }) {
    Object.assign(this, { panel, load, keyOf, draw, mark, isBeingDecided, isQueue: Boolean(isBeingDecided) });
    this.rows = this.#part(".rows");
    this.rows.addEventListener("pointerleave", () => this.show());
    afterTyping(this.#part(".search"), () => this.turnTo(0));
    for (const choice of panel.querySelectorAll(".filters select")) choice.onchange = () => this.turnTo(0);
    this.#part(".previous").onclick = () => this.#turnBy(-1);
    this.#part(".next").onclick = () => this.#turnBy(1);
    this.#part(".held").onclick = () => this.turnTo(this.#offset);
    onLanguage(() => this.#redraw());
  }

  #part = (selector) => this.panel.querySelector(selector);
  #isOpen = (row) => !(this.isQueue && row.classList.contains("closed"));

  /** Resolves once the page is loaded and shown, by this call or by one that overtakes it. */
  refresh() {
    return (this.#latest = this.#refresh(++this.#turn));
  }

  async #refresh(turn) {
    const fields = [...this.panel.querySelectorAll(".filters [name]")];
    const filters = Object.fromEntries(fields.map(({ name, value }) => [name, value.trim()]));
    if (JSON.stringify(filters) !== this.#filters) this.#wantedOffset = 0;
    const offset = this.#wantedOffset;
    const limit = this.isQueue ? Math.min(2 * PAGE + this.#fetched.filter(this.isBeingDecided).length, MAX_ROWS) : PAGE;
    const { items, total } = await this.load({ ...filters, offset, limit });
    if (turn !== this.#turn) return this.#latest;
    if (offset > 0 && offset >= total) {
      this.#wantedOffset = Math.max(Math.ceil(total / PAGE) - 1, 0) * PAGE;
      return this.refresh();
    }
    [this.#fetched, this.#total, this.#offset, this.#filters] = [items, total, offset, JSON.stringify(filters)];
    this.panel.dataset.state = filters.search ? "searched" : "loaded";
    this.panel.dataset.source = filters.source ?? "";
    this.show(this.#isAskedFor);
    this.#isAskedFor = false;
  }

  /** Says whether the page came. If not, the list stays where it was. */
  async turnTo(offset) {
    [this.#wantedOffset, this.#isAskedFor] = [Math.max(offset, 0), true];
    try {
      await this.refresh();
      return true;
    } catch (error) {
      [this.#wantedOffset, this.#isAskedFor] = [this.#offset, false];
      toast(said(error.message));
      return false;
    }
  }

  #turnBy = (direction) => this.turnTo(this.#offset + (direction > 0 ? this.loaded.size : -PAGE));

  /** Apply the search at once, and go to its first row. */
  async enter() {
    if (await this.turnTo(0)) this.move();
  }

  /** Focus the next open row that way, on the next page if need be. Without a row, the first. */
  async move(row, direction = 1) {
    const next = row ? this.#neighbour(row, direction) : [...this.rows.children].find(this.#isOpen);
    if (next) return next.focus();
    if (this.#part(direction > 0 ? ".next" : ".previous").disabled || !(await this.#turnBy(direction))) return;
    [...this.rows.children].filter(this.#isOpen).at(direction > 0 ? 0 : -1)?.focus();
  }

  /** Focus an item's row. If that has left the list, it is put back before the row in use. */
  returnTo(item) {
    const keys = [...this.rows.children].map((row) => row.dataset.key);
    const key = this.keyOf(item);
    if (!this.shown.has(key)) {
      keys.splice(Math.max(keys.indexOf(this.#current()?.dataset.key), 0), 0, key);
      this.shown.set(key, item);
      this.#arrange(keys, true);
    }
    this.rows.children[keys.indexOf(key)].focus();
  }

  #current = () => [...this.rows.children].find((row) => row.contains(document.activeElement));

  /** Only the reviewer's own decision moves the focus: after any other move, their next key would decide a card unread. */
  show(isNewPage = false) {
    const before = [...this.rows.children];
    const focus = document.activeElement;
    const current = this.#current();
    const wasOpen = current && this.#isOpen(current);
    this.#takePage();
    for (const row of before) this.mark(row, this.shown.get(row.dataset.key));
    const isDecidedHere = wasOpen && this.isBeingDecided?.(this.shown.get(current.dataset.key));

    const isStill = !isNewPage && before.length > 0 && this.#mustHoldStill();
    const keys = isStill ? this.#heldKeys(before) : current && !isNewPage ? this.#workedKeys(before, current) : [...this.loaded.keys()];
    this.#arrange(keys, isStill);
    if (isNewPage) this.rows.scrollTop = 0;
    this.#showPlace(keys);

    if (isDecidedHere) this.#focusNear(before, current);
    else if (current && focus !== document.activeElement) (current.isConnected ? current : this.rows).focus({ preventScroll: true });
  }

  /** A page of a queue has as many cards to decide as any other, however many decisions are on their way. */
  #takePage() {
    let open = 0;
    const items = this.#fetched.filter((item) => (this.isBeingDecided?.(item) ? open : open++) < PAGE);
    this.loaded = new Map(items.map((item) => [this.keyOf(item), item]));
  }

  #redraw() {
    for (const row of this.rows.children) {
      row.replaceChildren();
      this.draw(row, this.shown.get(row.dataset.key));
    }
    this.show();
  }

  #mustHoldStill() {
    return isPointedAt(this.rows) || (!this.isQueue && (this.rows.scrollTop > 0 || this.rows.matches(":has(:focus-visible)")));
  }

  #heldKeys(before) {
    const keys = before.map((row) => row.dataset.key);
    const room = this.isQueue ? Math.min(PAGE - before.filter(this.#isOpen).length, MAX_ROWS - keys.length) : 0;
    return [...keys, ...[...this.loaded.keys()].filter((key) => !this.shown.has(key)).slice(0, Math.max(room, 0))];
  }

  /** Under the keyboard the rows keep their order. A newcomer, or one that an undo brings back, takes its own place. */
  #workedKeys(before, current) {
    const stays = (row) => this.loaded.has(row.dataset.key) || row === current;
    const keys = before.filter(stays).map((row) => row.dataset.key);
    [...this.loaded.keys()].forEach((key, place, all) => {
      if (!keys.includes(key)) keys.splice(keys.indexOf(all[place - 1]) + 1, 0, key);
    });
    return keys;
  }

  /** A row whose key stays is the same node, so that it keeps the focus and a click that has begun on it. */
  #arrange(keys, isStill) {
    const rows = new Map([...this.rows.children].map((row) => [row.dataset.key, row]));
    for (const [key, row] of rows) {
      if (keys.includes(key)) continue;
      row.remove();
      this.shown.delete(key);
    }
    keys.forEach((key, place) => {
      const row = rows.get(key) ?? element("li", { tabIndex: -1 });
      row.dataset.key = key;
      const item = (isStill && this.shown.get(key)) || this.loaded.get(key) || this.shown.get(key);
      if (item !== this.shown.get(key) || !row.firstChild) this.draw(row, item);
      this.shown.set(key, item);
      this.mark(row, item);
      if (row !== this.rows.children[place]) this.rows.insertBefore(row, this.rows.children[place]);
    });
    this.rows.classList.toggle("filled", keys.length > 0); // with :empty, Firefox can miss that the last row went
  }

  #showPlace(keys) {
    const [first, last] = [this.#offset + 1, this.#offset + this.loaded.size];
    this.#part(".count").textContent = this.panel.dataset.state ? figure(this.#total) : "";
    this.#part(".pager").hidden = this.#total <= PAGE && this.#offset === 0;
    this.#part(".place").textContent = t("{0}–{1} of {2}", ...[first, last, this.#total].map(figure));
    this.#part(".previous").disabled = this.#offset === 0;
    this.#part(".next").disabled = last >= this.#total;
    this.#part(".held").hidden = [...this.loaded.keys()].every((key) => keys.includes(key));
  }

  #neighbour(row, direction) {
    do row = direction > 0 ? row.nextElementSibling : row.previousElementSibling;
    while (row && !this.#isOpen(row));
    return row;
  }

  #focusNear(before, gone) {
    const place = before.indexOf(gone);
    const candidates = [...before.slice(place + 1), ...before.slice(0, place).reverse(), ...this.rows.children];
    const next = candidates.find((row) => row.isConnected && this.#isOpen(row)) ?? this.rows;
    next.focus({ preventScroll: isPointedAt(this.rows) });
  }
}
