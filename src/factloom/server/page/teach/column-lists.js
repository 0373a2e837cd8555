// Optional lists of the names that may stand in each column.

import { fill, h } from "../shared/dom.js";

const HINT = "One name a line, with other spellings after tabs";

export function columnLists() {
  const [fields, place] = [[], h("div", { class: "lists" })];
  const summary = h("summary", {}, "Have a list of a column's names? It improves the table");

  function show(columns, texts = []) {
    const labels = columns.map((column, n) => {
      fields[n] ??= h("textarea", { rows: 5, placeholder: HINT, spellcheck: "false" }, texts[n]);
      return h("label", {}, `Names for ${column || `column ${n + 1}`}`, fields[n]);
    });
    fill(place, labels);
  }

  function types(columns) {
    const spellings = (line) =>
      line
        .split("\t")
        .map((name) => name.trim())
        .filter(Boolean);
    const entries = (text) =>
      text
        .split("\n")
        .map(spellings)
        .filter((entry) => entry.length);
    const lists = columns.map((column, n) => [column, entries(fields[n].value)]);
    return Object.fromEntries(lists.filter(([, list]) => list.length));
  }

  const element = h("details", { class: "column-lists" }, summary, place);
  return { element, show, types, texts: () => fields.map((field) => field.value) };
}
