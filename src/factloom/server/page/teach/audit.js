// The head of an audit: the table's precision so far, with its interval.

import { button, counted, h } from "../shared/dom.js";

export const AUDIT_SIZE = 30;

const percent = (share, round = Math.round) => `${round(100 * share)}%`;

export function auditSummary(audit, draw) {
  if (!audit) {
    const offer =
      `Judge ${AUDIT_SIZE} kept rows, drawn at random, to measure how much of the table is right. ` +
      "Learning again or moving the cut-off makes a new table, which needs a new sample.";
    return h(
      "div",
      { class: "panel audit" },
      h("h2", {}, "How good is this table?"),
      h("p", { class: "quiet" }, offer),
      button("Draw a sample", draw, { class: "primary" }),
    );
  }
  const { sample, kept, estimate } = audit;
  const judged = estimate ? estimate.right + estimate.wrong : 0;
  const progress = sample.total
    ? `${judged} of ${sample.total} judged, from a table of ${counted(kept, "row")}.`
    : "Every kept row is an example or has been accepted, so there is nothing to draw.";
  const removed = estimate?.wrong > 0 && " The rows that you reject leave it.";
  return h(
    "div",
    { class: "panel audit" },
    h("div", { class: "bar" }, headline(estimate), button("New sample", draw)),
    gauge(estimate),
    h("p", { class: "quiet" }, progress, removed),
  );
}

function headline(estimate) {
  if (!estimate) return h("p", { class: "estimate" }, "Judge the rows in order, and skip none.");
  // The interval is rounded outwards, so that it never claims too much.
  const range = `${percent(estimate.low, Math.floor)} to ${percent(estimate.high, Math.ceil)}`;
  return h(
    "p",
    { class: "estimate", role: "status" },
    h("strong", {}, percent(estimate.precision)),
    " precision ",
    h("span", { class: "quiet" }, `${range}, with 95% confidence`),
  );
}

function gauge(estimate) {
  const element = h("div", { class: "gauge" }, estimate && [h("span"), h("i")]);
  for (const name of estimate ? ["low", "high", "precision"] : []) {
    element.style.setProperty(`--${name}`, `${100 * estimate[name]}%`);
  }
  return element;
}
