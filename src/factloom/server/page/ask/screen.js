// Ask: a query, and its rows as it is typed.

import { request, send } from "../shared/api.js";
import { button, counted, fill, h, latestOnly, notes, pause } from "../shared/dom.js";
import { exportMenu } from "../shared/export-menu.js";
import { go, remember } from "../shared/location.js";
import { rowTable } from "../shared/row-table.js";
import { queryBox } from "./query-box.js";
import { welcome } from "./welcome.js";

const PAGE = 50;
const TYPING_PAUSE = 150; // milliseconds
const PATIENCE = 600; // before a half-typed query is called wrong
const SLOW_FORMS = /\{.+:.+\}|@[^\s(]+\s*\(/; // these learn or extract, so they wait for Enter

export function askScreen(main, { address, index, signal }) {
  const nextSignal = latestOnly(signal);
  const problem = h("p", { id: "query-problem", class: "problem", role: "status" });
  const [heading, remarks] = [h("span", { class: "total", role: "status" }), h("div")];
  const results = h("section", { class: "results" });
  let [answered, columns, start] = ["", [], null];

  const fetchRows = (window, query = answered, stop = signal) =>
    send("POST", "query", { query, limit: PAGE, ...window }, stop);
  const table = rowTable({ fetchRows });
  const box = queryBox(index, {
    onChange: () => ask(true),
    onSubmit: () => ask(false),
    onLeave: () => table.focus(0),
  });
  const teach = () => {
    const seeds = table.rows().map((row) => row.names);
    go("?teach", { columns, seeds: seeds.slice(0, 3) });
  };
  const actions = h(
    "div",
    { class: "actions" },
    button("Teach from these", teach, { title: "Use the best rows as examples" }),
    exportMenu(index.formats, "rows", (format, stop) =>
      request("POST", `query/export/${format}`, { query: answered }, stop),
    ),
  );
  const answer = [h("div", { class: "bar" }, heading, actions), remarks, table.element];

  async function ask(isTyping) {
    const [query, wanted] = [box.field.value, nextSignal()];
    if (isTyping && query) await pause(TYPING_PAUSE, wanted);
    remember(query ? { q: query } : {});
    document.title = query ? `${query} · factloom` : "factloom";
    fill(problem);
    results.ariaBusy = String(Boolean(query.trim()));
    if (!query.trim()) return fill(results, (start ??= welcome(signal)));
    if (isTyping && SLOW_FORMS.test(query)) {
      return fill(problem, h("span", { class: "quiet" }, "Press Enter to run this query."));
    }
    try {
      const whole = isTyping ? withClosingQuote(query) : query;
      show(whole, await fetchRows({}, whole, wanted));
    } catch (error) {
      await pause(isTyping ? PATIENCE : 0, wanted);
      box.paint(error.column ?? 0);
      fill(problem, inPageTerms(error.message));
      if (!results.contains(heading)) results.ariaBusy = "false";
    }
  }

  function show(query, rows) {
    [answered, columns] = [query, rows.columns];
    remember({ q: query });
    fill(heading, rows.total ? counted(rows.total, "row") : "No rows");
    const hint =
      "Words must match exactly. Try fewer of them, or put ... where the wording varies.";
    fill(remarks, notes(rows.total ? rows.notes : [...rows.notes, hint]));
    actions.hidden = !rows.total;
    table.show(rows, 0);
    fill(results, answer).ariaBusy = "false";
  }

  fill(main, h("h1", { class: "unseen" }, "Ask"), box.element, problem, results);
  box.field.value = address.get("q") ?? "";
  box.paint();
  box.field.focus();
  ask(false);
}

/** A phrase has rows before its closing quote is typed. */
const withClosingQuote = (query) =>
  query + '"'.repeat((query.match(/(?<!\\)["“”]/g) ?? []).length % 2);

/** The library's remedies are written for a shell, which this reader does not have. */
const inPageTerms = (message) =>
  message
    .replace(/If the shell ate .*/, "Write $x where the unknown name stands.")
    .replace(/Give it with --relation .*/, "Teach it first, or check its name.")
    .replace(/Give its list with --type .*/, "Remove it, or check its spelling.");
