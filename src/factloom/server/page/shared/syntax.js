// Colours a query. Only the server decides whether it is valid.

import { h } from "./dom.js";

const TOKEN = new RegExp(
  [
    String.raw`\\.`,
    String.raw`[$?](?<variable>[\p{L}_][\p{L}\p{N}_]*)(?::(?:[\p{L}\p{N}_-]+|\[[^\]]*\]))?~?`,
    String.raw`(?<entity>\[[^\[\]]*\]?|\{[^{}]*\}|@[\p{L}\p{N}_-]+)`,
    String.raw`(?<operator>\b(?:AND|OR|NOT|ABOUT|WITH)\b)`,
    String.raw`(?<gap>\.{3,}|…|\*)`,
    String.raw`(?<quote>["“”])`,
    String.raw`[^]`,
  ].join("|"),
  "gu",
);

/** A variable has the same colour in a query, in its column and in evidence. */
export const tint = (column) => (column < 0 ? "tint-other" : `tint-${column % 4}`);

/** `faultAt` counts code points from 1, as the server does. */
export function highlighted(query, variables = [], faultAt = 0) {
  const names = [...variables];
  const pieces = [];
  let [column, isQuoted] = [1, false];
  for (const { 0: text, groups } of query.matchAll(TOKEN)) {
    let kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    if (kind === "quote") isQuoted = !isQuoted;
    if (kind === "operator" && isQuoted) kind = "";
    if (kind === "variable") {
      if (!names.includes(groups.variable)) names.push(groups.variable);
      kind += ` ${tint(names.indexOf(groups.variable))}`;
    }
    const end = column + [...text].length;
    if (column <= faultAt && faultAt < end) kind += " fault";
    if (!kind && typeof pieces.at(-1) === "string") pieces[pieces.length - 1] += text;
    else pieces.push(kind ? h("span", { class: kind }, text) : text);
    column = end;
  }
  if (faultAt >= column) pieces.push(h("span", { class: "fault" }, " "));
  return pieces;
}

export const code = (query, variables) => h("code", {}, highlighted(query, variables));
