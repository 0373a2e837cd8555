// The parts of a relation's table: rows to judge, kept rows, the rest, and an audit.

import { send } from "../shared/api.js";
import { button, fill, h, latestOnly, pause } from "../shared/dom.js";
import { remember } from "../shared/location.js";
import { rowTable } from "../shared/row-table.js";
import { AUDIT_SIZE, auditSummary } from "./audit.js";
import { openMerging } from "./merging.js";

const PARTS = {
  doubtful: "To judge",
  kept: "Kept",
  below: "Below cut-off",
  decided: "Decided",
  audit: "Audit",
};
const [PAGE, BATCH] = [50, 10];

export function reviewPane(workspace, asked) {
  let part = Object.hasOwn(PARTS, asked) ? asked : "doubtful";
  const nextSignal = latestOnly(workspace.signal);
  const [above, below] = [h("div"), h("div")];
  const filter = h("input", {
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    "data-search": true,
    oninput: () => reload({ wait: 150 }),
    onkeydown: (event) => event.key === "ArrowDown" && table.focus(0),
  });

  function fetchRows(window, signal) {
    if (window.row) return workspace.read("rows", window);
    // Rows that were judged out of this part no longer count towards the offset.
    const offset = window.offset && table.rows().filter(stillBelongs).length;
    const page = { containing: filter.value, limit: PAGE, offset: offset ?? 0 };
    const parameters = part === "doubtful" ? { limit: BATCH } : page;
    return workspace.read("rows", { part, ...parameters }, signal);
  }
  const stillBelongs = ({ verdict }) =>
    ({ kept: verdict !== "rejected", below: verdict === "undecided" })[part] ??
    verdict !== "undecided";

  const table = rowTable({
    fetchRows,
    merge: (row) => openMerging(workspace, row.names),
    decide: async ({ names }, verdict) => {
      await workspace.save("rows", { names, verdict });
      if (part === "doubtful") showNextStep();
      if (part === "audit") readAudit(nextSignal());
    },
  });

  const tabs = Object.entries(PARTS).map(([name, label]) => {
    const count = h("span", { class: "tally" });
    const tab = button([label, count], () => choose(name), { class: "tab" });
    return { name, tab, count };
  });

  function showTabs() {
    for (const { name, tab, count } of tabs) {
      tab.ariaPressed = String(name === part);
      const rows = workspace.relation.standing?.[name];
      if (rows !== undefined) fill(count, rows.toLocaleString("en"));
    }
    filter.hidden = ["doubtful", "audit"].includes(part);
    table.element.ariaBusy = String(!workspace.relation.standing);
  }

  function choose(name) {
    part = name;
    remember({ relation: workspace.name, part });
    showTabs();
    table.show({ rows: [] });
    fill(above);
    if (workspace.relation.standing || !workspace.job) reload({ takesFocus: true });
  }

  async function readAudit(signal) {
    const audit = await workspace.read("audit", {}, signal);
    fill(above, auditSummary(audit, drawSample));
    return audit?.sample ?? { rows: [] };
  }

  async function drawSample() {
    await send("POST", `${workspace.path}/audit`, { size: AUDIT_SIZE });
    await reload({ takesFocus: true });
  }

  async function reload({ wait = 0, takesFocus = false } = {}) {
    const signal = nextSignal();
    await pause(wait, signal);
    fill(below);
    const rows = part === "audit" ? await readAudit(signal) : await fetchRows({}, signal);
    const wasHere = element.contains(document.activeElement) && document.activeElement !== filter;
    const isIdle = [document.body, null].includes(document.activeElement);
    const firstOpen = rows.rows.findIndex((row) => row.verdict === "undecided");
    table.show(
      rows,
      part === "audit" ? firstOpen : takesFocus || part === "doubtful" ? 0 : undefined,
    );
    if (part !== "audit") fill(above, part === "doubtful" && rows.total > 0 && instructions());
    if (part !== "audit" && !rows.total) fill(below, h("p", { class: "empty" }, "No rows here."));
    if (takesFocus || wasHere || isIdle) table.focus(undefined, { scrolls: false });
  }

  function showNextStep() {
    const isFinished = table.rows().every((row) => row.verdict !== "undecided");
    const choices = h(
      "div",
      { class: "actions" },
      button("Judge more", () => reload({ takesFocus: true })),
      button("Learn from these", () => workspace.run("learn"), { class: "primary" }),
    );
    const message = h(
      "span",
      {},
      "All judged and saved. Learning again uses them as examples.",
    );
    fill(below, isFinished && h("div", { class: "panel bar next-step" }, message, choices));
  }

  workspace.on("change", showTabs);
  workspace.on("rows", () => reload());
  const strip = h("div", { class: "tabs", role: "group", "aria-label": "Parts of the table" });
  fill(
    strip,
    tabs.map(({ tab }) => tab),
    filter,
  );
  const element = h("section", { class: "review" }, strip, above, table.element, below);
  return { element, reload: () => reload(), focus: () => table.focus() };
}

const instructions = () =>
  h(
    "p",
    { class: "instructions quiet" },
    h("span", {}, "These rows could go either way. Does each belong in the table?"),
    h(
      "span",
      { class: "key-hints" },
      [h("kbd", {}, "A"), " accept "],
      [h("kbd", {}, "R"), " reject "],
      [h("kbd", {}, "Enter"), " evidence"],
    ),
  );
