// The cut-off: a slider under a histogram of the rows' scores.

import { counted, fill, h, svg } from "../shared/dom.js";

const [BARS, HEIGHT] = [50, 30];
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

export function cutoffPanel(workspace, onMoved) {
  const chart = svg("svg", {
    class: "histogram",
    viewBox: `0 0 ${BARS} ${HEIGHT}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  const reading = h("span", { class: "quiet" });
  let unsaved = 0;
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    "aria-label": "Cut-off",
    oninput: draw,
    onchange: async () => {
      unsaved += 1;
      await workspace.save("cutoff", { cutoff: slider.valueAsNumber }).finally(() => unsaved--);
      if (!unsaved) onMoved();
    },
  });

  function draw() {
    const [{ standing, cutoff }, shown] = [workspace.relation, slider.valueAsNumber];
    if (!standing) return;
    const { histogram } = standing;
    const above = (score) => sum(histogram.slice(Math.round(score * histogram.length)));
    const step = histogram.length / BARS;
    const counts = [...Array(BARS).keys()].map((n) =>
      sum(histogram.slice(n * step, (n + 1) * step)),
    );
    const tallest = Math.log1p(Math.max(...counts, 1)); // low scores outnumber the rest by far
    const bars = counts.map((count, n) => {
      const height = (HEIGHT * Math.log1p(count)) / tallest;
      const kind = (n + 0.5) / BARS >= shown ? "kept" : null;
      return svg("rect", { x: n + 0.1, y: HEIGHT - height, width: 0.8, height, class: kind });
    });
    fill(chart, bars);
    const kept = standing.kept + above(shown) - above(cutoff);
    fill(reading, `${shown.toFixed(2)} keeps ${counted(kept, "row")}`);
  }

  workspace.on("change", () => {
    if (unsaved < 2) slider.value = workspace.relation.cutoff;
    draw();
  });
  const ends = h(
    "div",
    { class: "bar axis" },
    h("span", {}, "more rows"),
    h("span", {}, "surer rows"),
  );
  const head = h("div", { class: "bar" }, h("h2", {}, "Cut-off"), reading);
  return h("section", { class: "panel cutoff" }, head, chart, slider, ends);
}
