// The address holds what is on the screen, so that reloading, going back and sharing all work.

export const addressOf = (parameters) => `?${new URLSearchParams(parameters)}`;

export function go(address, state = null) {
  history.pushState(state, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
}

/** Records a change within a screen, with no new step in the history. */
export const remember = (parameters, state = null) =>
  history.replaceState(state, "", addressOf(parameters));
