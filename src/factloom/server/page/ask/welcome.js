// What an empty query shows: examples that fit the index, and the language at a glance.

import { get } from "../shared/api.js";
import { counted, fill, h } from "../shared/dom.js";
import { addressOf } from "../shared/location.js";
import { code } from "../shared/syntax.js";

const FORMS = [
  ["$x", "Any name, number or date"],
  ["$x:year", "Only that type"],
  ["$x~", "Also “he”, “she” or “it”, for the document's subject"],
  ["[New York]", "One entity, by any of its names"],
  ["*", "One word or one name"],
  ["...", "A short gap, never across a “not”"],
  ["AND OR NOT", "Join quoted patterns on their variables"],
  ["ABOUT $x", "The subject of the document"],
  ['WITH "words"', "Only documents that hold these words"],
  ["@name($x, $y)", "The rows of a table that you have taught"],
];

export function welcome(signal) {
  const list = h("ul", { class: "cards" }, h("li", { class: "empty" }, "Reading the index…"));
  get("examples", {}, signal).then((examples) => {
    const none = h("li", { class: "empty" }, "This index is too small for examples.");
    fill(list, examples.length ? examples.map(exampleItem) : none);
  });
  const forms = FORMS.map(([form, meaning]) => [h("dt", {}, code(form)), h("dd", {}, meaning)]);
  return h(
    "div",
    { class: "halves" },
    h(
      "section",
      {},
      h("h2", {}, "Try one on this text"),
      list,
      h(
        "p",
        { class: "quiet" },
        "Not sure of the wording? ",
        h("a", { href: "?teach" }, "Teach a table from three examples."),
      ),
    ),
    h("section", {}, h("h2", {}, "What a query can say"), h("dl", { class: "reference" }, forms)),
  );
}

function exampleItem({ query, shows, rows }) {
  const detail = h("span", { class: "quiet" }, `${shows} · ${counted(rows, "row")}`);
  return h("li", {}, h("a", { href: addressOf({ q: query }) }, code(query), detail));
}
