// Asks the worker for its status every second, and reloads the panels when the lexicon has changed.
import { askForToken, get } from "./api.js";
import { refreshCards } from "./cards.js";
import { afterEachChange } from "./decisions.js";
import { $ } from "./dom.js";
import "./keys.js";
import { refreshTools } from "./tools.js";

const CHART = { samples: 120, height: 40 };
const figure = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
let shownVersion;
let hasAskedForToken = false;
let refreshing = Promise.resolve();

function showConnection(state, text) {
  $("#connection").className = state;
  if ($("#connection").textContent !== text) $("#connection").textContent = text;
}

function showThroughput(rates) {
  const peak = Math.max(...rates, 0);
  const first = CHART.samples - rates.length;
  const points = rates.map((rate, index) => `${first + index},${CHART.height - 1 - (rate / (peak || 1)) * (CHART.height - 3)}`);
  const line = points.length ? `M${points.join("L")}` : "";
  $("#chart .line").setAttribute("d", line);
  $("#chart .area").setAttribute("d", line && `${line}V${CHART.height}H${first}Z`);
  $("#rate").textContent = figure(rates.at(-1) ?? 0);
  $("#peak").textContent = `peak ${figure(peak)}/s`;
}

function showStatus(status) {
  for (const name of ["documents", "terms", "variants"]) $(`#${name}`).textContent = figure(status[name]);
  $("#suggestion-count").textContent = figure(status.suggestions);
  $("#rule-count").textContent = figure(status.rules);
  $("#version").textContent = `Lexicon version ${figure(status.lexicon_version)}`;
  $("#unlock").hidden = status.authorized;
  const notices = [
    status.suggest_only && "Suggest-only: nothing is rewritten until you accept it.",
    !status.learning && "The vocabulary limit is reached: new terms are folded and looked up, but not learned.",
  ];
  $("#notice").textContent = notices.filter(Boolean).join(" ");
  $("#notice").hidden = !notices.some(Boolean);
  showThroughput(status.throughput);
}

async function load() {
  try {
    const status = await get("api/status");
    showStatus(status);
    if (status.lexicon_version !== shownVersion) {
      const { rules } = await get("api/rules", { limit: 1000 });
      await Promise.all([refreshCards(rules), refreshTools(rules)]);
      shownVersion = status.lexicon_version;
    }
    showConnection("live", "Live");
  } catch (error) {
    shownVersion = undefined;
    showConnection("lost", { 401: "Locked", 503: "Starting" }[error.status] ?? "Reconnecting");
    if (error.status !== 401) return;
    $("#unlock").hidden = false;
    if (!hasAskedForToken) askForToken().then(refresh);
    hasAskedForToken = true;
  }
}

/** One load at a time, so that an old answer never replaces a newer one. */
const refresh = () => (refreshing = refreshing.then(load));

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, 1000);
}

afterEachChange(refresh);
$("#unlock").onclick = () => askForToken().then(refresh);
poll();
