// The grid in which example rows are typed or pasted.

import { send } from "../shared/api.js";
import { nameField } from "../shared/completion.js";
import { button, fill, h } from "../shared/dom.js";
import { tint } from "../shared/syntax.js";

const [LEAST_ROWS, MOST_COLUMNS] = [3, 4];
const SAMPLE = [
  ["country", "city"],
  ["Canada", "Ottawa"],
  ["Japan", "Tokyo"],
  ["Peru", "Lima"],
]; // placeholders only

export function exampleGrid() {
  const grid = h("div", { class: "example-grid", onpaste });
  let cells = [];

  const values = () => cells.map((line) => line.map((cell) => cell.value.trim()));

  function show({ columns, seeds }) {
    const blanks = Array(Math.max(LEAST_ROWS - seeds.length, 0)).fill([]);
    const fields = [columns, ...seeds, ...blanks].map((line, row) =>
      columns.map((_, column) => field(line[column] ?? "", row, column)),
    );
    cells = fields.map((line) => line.map((each) => each.querySelector("input") ?? each));
    fill(grid, fields).style.setProperty("--columns", columns.length);
    [wider.disabled, narrower.disabled] = [columns.length >= MOST_COLUMNS, columns.length < 2];
    grid.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function field(value, row, column) {
    const attributes = { value, placeholder: SAMPLE[row]?.[column] };
    if (row)
      return nameField({ ...attributes, "aria-label": `Example ${row}, column ${column + 1}` });
    const label = `Name of column ${column + 1}`;
    return h("input", { ...attributes, class: tint(column), "aria-label": label });
  }

  /** Several lines are a table, which the server reads as it would a file. */
  async function onpaste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    const [pasted, typed] = [await send("POST", "seeds", { text }), read()];
    const fits = pasted.columns.length === typed.columns.length;
    const hasHeader = pasted.columns.some((name) => name.length > 1);
    show({
      columns: hasHeader ? pasted.columns : fits ? typed.columns : pasted.columns.map(() => ""),
      seeds: [...(fits ? typed.seeds : []), ...pasted.seeds],
    });
    cells[0][0].focus();
  }

  function read() {
    const [columns, ...rows] = values();
    return { columns, seeds: rows.filter((row) => row.some(Boolean)) };
  }

  const reshape = (label, change, toFocus) =>
    button(label, () => {
      const [columns, ...seeds] = change(values());
      show({ columns, seeds });
      toFocus().focus();
    });
  const lastHeader = () => cells[0].at(-1);
  const longer = reshape(
    "Add a row",
    (lines) => [...lines, []],
    () => cells.at(-1)[0],
  );
  const wider = reshape("Add a column", (lines) => lines.map((line) => [...line, ""]), lastHeader);
  const narrower = reshape(
    "Remove a column",
    (lines) => lines.map((line) => line.slice(0, -1)),
    lastHeader,
  );
  const element = h("div", {}, grid, h("div", { class: "actions small" }, longer, wider, narrower));
  return { element, show, read, focus: () => cells[0][0].focus() };
}
