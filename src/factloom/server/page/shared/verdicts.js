// Accepting and rejecting, which work alike for rows and patterns.

import { button, h, svg } from "./dom.js";

const CHOICES = [
  ["accepted", "Accept", "M3 8.5l3.2 3.2L13 4.8"],
  ["rejected", "Reject", "M4 4l8 8M12 4l-8 8"],
];

/** Pressing the chosen one again takes the verdict back. */
export function verdictButtons(current, subject, decide) {
  const buttons = CHOICES.map(([verdict, label, shape]) =>
    button(
      svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: shape })),
      () => decide(current === verdict ? "undecided" : verdict),
      {
        class: `verdict ${verdict}`,
        tabindex: -1,
        title: `${label} (${label[0]})`,
        "aria-label": `${label} ${subject}`,
        "aria-pressed": String(current === verdict),
      },
    ),
  );
  return h("span", { class: "verdicts" }, buttons);
}

/** A verdict moves on to the next item, so that a run of them needs no other key. */
export function verdictKeys(decide, moveTo) {
  const andOn = (verdict) => (place) => {
    decide(place, verdict);
    moveTo(place + 1);
  };
  return { a: andOn("accepted"), r: andOn("rejected"), u: (place) => decide(place, "undecided") };
}
