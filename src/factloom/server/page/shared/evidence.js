// Shows the sentences behind a row, and the documents that they come from.

import { get } from "./api.js";
import { button, h, openDialog } from "./dom.js";
import { code, tint } from "./syntax.js";

const LEAD_IN = 70; // characters of a long sentence before its first name, in a table
const REACH = 100_000; // characters of a long document on either side of the sentence

/** Offsets count code points, which JavaScript's own string indices do not. */
export function marked(quote, variables, isBrief = false) {
  const letters = [...quote.sentence];
  const skipped = (quote.spans[0]?.start ?? 0) - LEAD_IN;
  let done = isBrief && skipped > 0 ? Math.max(letters.lastIndexOf(" ", skipped), 0) : 0;
  const pieces = [done > 0 && "…"];
  for (const { variable, start, end } of quote.spans) {
    if (start < done) continue;
    const name = letters.slice(start, end).join("");
    const mark = h("mark", { class: tint(variables.indexOf(variable)) }, name);
    pieces.push(letters.slice(done, start).join(""), mark);
    done = end;
  }
  return [...pieces, letters.slice(done).join("")];
}

export function quoteItem(quote, variables) {
  const open = () => openDocument(quote, variables);
  return h(
    "li",
    {},
    h("p", { dir: "auto" }, marked(quote, variables)),
    h(
      "div",
      { class: "origin" },
      button(quote.title || quote.source, open, { class: "link", title: quote.source }),
      quote.pattern && code(quote.pattern, variables),
    ),
  );
}

export async function openDocument(quote, variables) {
  const start = Math.max(quote.start - REACH, 0);
  const passage = await get(`documents/${quote.document}`, { start, length: 2 * REACH });
  const letters = [...passage.text];
  const at = quote.start - start;
  const sentence = h("span", { class: "cited" }, marked(quote, variables));
  const link = { href: passage.url, target: "_blank", rel: "noopener noreferrer" };
  const isWeb = /^https?:\/\//i.test(passage.url);
  openDialog(
    passage.title || "Document",
    "sheet",
    h("p", { class: "quiet source" }, isWeb ? h("a", link, quote.source) : quote.source),
    h(
      "article",
      { dir: "auto", tabindex: 0 },
      start > 0 && "… ",
      letters.slice(0, at).join(""),
      sentence,
      letters.slice(quote.end - start).join(""),
      start + letters.length < passage.length && " …",
    ),
  );
  sentence.scrollIntoView({ block: "center" });
}
