// A relation's ranked patterns, which can be judged, or run as queries.

import { counted, fill, h } from "../shared/dom.js";
import { addressOf, go } from "../shared/location.js";
import { roving } from "../shared/roving.js";
import { code } from "../shared/syntax.js";
import { verdictButtons, verdictKeys } from "../shared/verdicts.js";
import { plot } from "./plot.js";

export function patternsPanel(workspace) {
  const [chart, count] = [h("div"), h("span", { class: "quiet" })];
  const list = h("ol", { class: "patterns", "aria-label": "Patterns" });
  let patterns = [];

  const decide = (place, verdict) =>
    workspace.save("patterns", { query: patterns[place].query, verdict });
  const keys = roving(list, {
    enter: (place) => go(addressOf({ q: patterns[place].query })),
    ...verdictKeys(decide, (place) => keys.focus(place)),
  });

  function point(place) {
    const dots = chart.querySelectorAll("circle");
    dots.forEach((dot, n) => dot.classList.toggle("pointed", n === place));
  }

  function item({ query, precision, recall, example, verdict }, place) {
    const [onfocus, onmouseenter] = Array(2).fill(() => point(place));
    const link = { href: addressOf({ q: query }), tabindex: -1, title: "Run it as a query" };
    return h(
      "li",
      { class: `item ${verdict}`, onfocus, onmouseenter },
      h(
        "div",
        {},
        h("a", link, code(query, workspace.relation.variables)),
        h(
          "p",
          { class: "quiet" },
          `precision ${precision.toFixed(2)} · recall ${recall.toFixed(2)}`,
        ),
        h("p", { class: "quiet example", dir: "auto", title: example }, example),
      ),
      verdictButtons(verdict, `the pattern ${query}`, (chosen) => decide(place, chosen)),
    );
  }

  workspace.on("change", () => {
    if (JSON.stringify(patterns) === JSON.stringify(workspace.relation.patterns)) return;
    ({ patterns } = workspace.relation);
    fill(count, `${counted(patterns.length, "pattern")}, best first`);
    fill(chart, plot(patterns, keys.focus));
    keys.redraw(() => fill(list, patterns.map(item)));
  });
  const head = h("div", { class: "bar" }, h("h2", {}, "Patterns"), count);
  return {
    element: h("section", { class: "panel" }, head, chart, list),
    focus: () => keys.focus(),
  };
}
