// Plots each pattern's precision against its recall.

import { svg } from "../shared/dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [42, 330, 10, 130];
const x = (recall) => LEFT + recall * (RIGHT - LEFT);
const y = (precision) => BOTTOM - precision * (BOTTOM - TOP);

export function plot(patterns, onChoose) {
  const grid = [0, 0.5, 1].map((share) => [
    svg("line", { x1: LEFT, x2: RIGHT, y1: y(share), y2: y(share) }),
    svg("line", { x1: x(share), x2: x(share), y1: TOP, y2: BOTTOM }),
    svg("text", { x: LEFT - 7, y: y(share) + 4, "text-anchor": "end" }, String(share)),
    svg("text", { x: x(share), y: BOTTOM + 15, "text-anchor": "middle" }, String(share)),
  ]);
  const dots = patterns.map(({ query, precision, recall, verdict }, place) =>
    svg(
      "circle",
      { cx: x(recall), cy: y(precision), r: 4.5, class: verdict, onclick: () => onChoose(place) },
      svg("title", {}, query),
    ),
  );
  const upright = `translate(10 ${y(0.5)}) rotate(-90)`;
  return svg(
    "svg",
    {
      class: "plot",
      viewBox: "0 0 340 162",
      role: "img",
      "aria-label": "Precision against recall, for each pattern",
    },
    grid,
    svg("text", { x: x(0.5), y: BOTTOM + 29, "text-anchor": "middle" }, "recall"),
    svg("text", { transform: upright, "text-anchor": "middle" }, "precision"),
    dots,
  );
}
