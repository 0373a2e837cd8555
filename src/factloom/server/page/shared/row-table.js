// The table of rows, for a query and a relation alike.

import { button, counted, fill, h } from "./dom.js";
import { marked, openDocument, quoteItem } from "./evidence.js";
import { roving } from "./roving.js";
import { tint } from "./syntax.js";
import { verdictButtons, verdictKeys } from "./verdicts.js";

const EVIDENCE_SHOWN = 10;

/**
 * `fetchRows(window)` asks the server for part of the table.
 * With `decide(row, verdict)` and `merge(row)`, rows can be judged.
 */
export function rowTable({ fetchRows, decide, merge }) {
  const element = h("div", { class: "rows" });
  const body = h("tbody");
  let table = { rows: [] };

  const keys = roving(body, {
    enter: toggle,
    d: (place) => {
      const [quote] = table.rows[place].evidence;
      if (quote) openDocument(quote, table.variables);
    },
    ...(decide && verdictKeys(judge, (place) => keys.focus(place))),
    ...(merge && { m: (place) => merge(table.rows[place]) }),
  });

  function judge(place, verdict) {
    const row = table.rows[place];
    const before = row.verdict;
    if (before === verdict || (before === "seed" && verdict !== "rejected")) return;
    const mark = (shown) => {
      row.verdict = shown;
      redrawRow(row);
    };
    mark(verdict);
    decide(row, verdict).catch((error) => {
      mark(before);
      throw error;
    });
  }

  async function toggle(place) {
    const row = table.rows[place];
    row.isOpen = !row.isOpen;
    redrawRow(row);
    if (!row.isOpen || row.count <= row.evidence.length) return;
    const { rows } = await fetchRows({ row: row.names, evidence: EVIDENCE_SHOWN });
    row.evidence = rows[0]?.evidence ?? row.evidence;
    redrawRow(row);
  }

  function redrawRow(row) {
    const [place, [first, detail]] = [table.rows.indexOf(row), row.lines];
    if (place < 0) return;
    keys.redraw(() => {
      detail?.remove();
      first.replaceWith(...linesOf(row, place));
    });
  }

  function linesOf(row, place) {
    const onclick = (event) => {
      if (!event.target.closest("button") && getSelection().isCollapsed) toggle(place);
    };
    const choose = (verdict) => judge(place, verdict);
    const line = h(
      "tr",
      {
        class: `item ${row.verdict}`,
        "aria-expanded": String(Boolean(row.isOpen)),
        tabindex: -1,
        onclick,
      },
      row.names.map((name) => h("td", { class: "name", dir: "auto" }, name)),
      h("td", { class: "figure" }, score(row.score)),
      h("td", { class: "figure count" }, row.count.toLocaleString("en")),
      h("td", { class: "excerpt" }, h("div", { dir: "auto" }, excerpt(row))),
      decide &&
        h(
          "td",
          { class: "judging" },
          row.verdict === "seed"
            ? h("span", { class: "badge" }, "example")
            : verdictButtons(row.verdict, row.names.join(", "), choose),
        ),
    );
    row.lines = row.isOpen ? [line, detailOf(row, line.children.length)] : [line];
    return row.lines;
  }

  function excerpt({ names, evidence: [quote], inferred }) {
    const reason = inferred ? "Inferred from similar rows." : "No pattern finds a sentence for it.";
    if (!quote) return h("span", { class: "quiet" }, reason);
    // A sentence may leave a name to its document's title, as "Its capital is Lima" does.
    const isShort = names.some((name) => !quote.sentence.includes(name));
    const title = isShort && quote.title && h("span", { class: "title" }, quote.title);
    return [title, marked(quote, table.variables, true)];
  }

  function detailOf(row, colspan) {
    const part = row.evidence.length < row.count ? `${row.evidence.length} of ` : "";
    const quotes = row.evidence.map((quote) => quoteItem(quote, table.variables));
    const summary = h(
      "div",
      { class: "bar quiet" },
      h("span", {}, part + counted(row.count, "sentence")),
      merge && button("Merge a name…", () => merge(row), { class: "link" }),
    );
    return h("tr", { class: "detail" }, h("td", { colspan }, summary, h("ul", {}, quotes)));
  }

  function header() {
    const names = table.columns.map((name, n) =>
      h("th", { class: "name" }, h("span", { class: `variable ${tint(n)}` }, name)),
    );
    return h(
      "tr",
      {},
      names,
      h("th", { class: "figure" }, "Score"),
      h("th", { class: "figure count", title: "Distinct sentences" }, "Count"),
      h("th", { class: "excerpt" }, "Evidence"),
      decide && h("th", { class: "judging" }, "Verdict"),
    );
  }

  async function showMore(event) {
    event.target.disabled = true;
    const [shown, first] = [table, table.rows.length];
    const next = await fetchRows({ offset: first }).finally(() => (event.target.disabled = false));
    if (table !== shown) return;
    const known = new Set(table.rows.map((row) => JSON.stringify(row.names)));
    const fresh = next.rows.filter((row) => !known.has(JSON.stringify(row.names)));
    show({ ...next, rows: [...table.rows, ...fresh] });
    keys.focus(first);
  }

  /** `place` is the row that the keyboard rests on; by default, the same as before. */
  function show(given, place) {
    table = given;
    const left = table.total - table.rows.length;
    const more = button(`Show more (${left.toLocaleString("en")} left)`, showMore, {
      class: "more",
    });
    keys.redraw(() => {
      fill(body, table.rows.map(linesOf));
      const grid = h("table", { role: "treegrid", "aria-label": "Rows" });
      fill(element, table.rows.length > 0 && fill(grid, h("thead", {}, header()), body));
      if (left > 0) element.append(more);
    }, place);
  }

  return { element, show, focus: keys.focus, rows: () => table.rows };
}

const score = (value) => (value && value < 0.005 ? value.toExponential(0) : value.toFixed(2));
