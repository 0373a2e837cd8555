// Builds elements. Strings only ever become text nodes, so corpus text cannot become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function dressed(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) =>
  dressed(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const notes = (lines) => lines.map((line) => h("p", { class: "note" }, line));

/** A modal dialog that leaves the page when it closes. */
export function openDialog(title, kind, ...content) {
  const close = button("Close", () => dialog.close());
  const dialog = h(
    "dialog",
    { class: kind, "aria-label": title, onclose: () => dialog.remove() },
    h("div", { class: "dialog-head" }, h("h2", { dir: "auto" }, title), close),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function toast(message) {
  const place = document.getElementById("toast");
  const dismiss = button("Dismiss", () => fill(place));
  fill(place, h("span", {}, message), dismiss);
}

/** Whether a key is meant for the page, and not for a text field, a dialog or the browser. */
export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) &&
  !event.target.closest("input:not([type=range]), textarea, select, dialog");

/** Each call gives a signal, and aborts the one before: only the latest request counts. */
export function latestOnly(parent) {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return parent ? AbortSignal.any([parent, controller.signal]) : controller.signal;
  };
}

export const pause = (milliseconds, signal) =>
  new Promise((resolve, reject) =>
    setTimeout(() => (signal?.aborted ? reject(signal.reason) : resolve()), milliseconds),
  );
