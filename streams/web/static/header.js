// The worker's figures, and whether it and Kafka can be reached.
import { $, fill } from "./dom.js";
import { figure, onLanguage, t } from "./language.js";
import { hinder } from "./messages.js";

const CHART = { samples: 120, height: 40 };
const connections = () => ({
  live: [t("Live"), ""],
  readonly: [t("Live"), t("Waiting for the token")],
  brokerless: [t("Kafka is down"), t("Waiting for Kafka")],
  locked: [t("Locked"), t("Waiting for the token")],
  starting: [t("Starting"), t("Waiting for the worker")],
  lost: [t("Reconnecting"), t("Waiting for the worker")],
});
let lastStatus;

export function showConnection(state) {
  const [label, hindrance] = connections()[state];
  document.body.dataset.connection = state;
  fill($("#connection"), label);
  if (state === "locked") $("#unlock").hidden = false;
  hinder(hindrance);
}

function showThroughput(rates) {
  const peak = Math.max(...rates, 0);
  const first = CHART.samples - rates.length;
  const points = rates.map((rate, index) => `${first + index},${CHART.height - 1 - (rate / (peak || 1)) * (CHART.height - 3)}`);
  const line = points.length ? `M${points.join("L")}` : "";
  $("#chart .line").setAttribute("d", line);
  $("#chart .area").setAttribute("d", line && `${line}V${CHART.height}H${first}Z`);
  $("#rate").textContent = figure(rates.at(-1) ?? 0);
  $("#peak").textContent = t("peak {0}/s", figure(peak));
}

function showFigures(status) {
  for (const name of ["documents", "terms", "variants"]) $(`#${name}`).textContent = figure(status[name]);
  $("#version").textContent = t("Lexicon version {0}", figure(status.lexicon_version));
  const notices = [
    status.suggest_only && t("Suggest-only: nothing is rewritten until you accept it."),
    !status.learning && t("The vocabulary limit is reached: new terms are still normalized, but not learned."),
  ];
  $("#notice").textContent = notices.filter(Boolean).join(" ");
  $("#notice").hidden = !notices.some(Boolean);
  showThroughput(status.throughput);
}

export function showStatus(status) {
  showFigures((lastStatus = status));
  $("#unlock").hidden = status.authorized;
  showConnection(!status.broker ? "brokerless" : status.authorized ? "live" : "readonly");
}

onLanguage(() => {
  if (lastStatus) showFigures(lastStatus);
  if (document.body.dataset.connection) showConnection(document.body.dataset.connection);
});
