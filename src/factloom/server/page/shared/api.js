// Calls the HTTP API.

function takeToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!given) return;
  localStorage.token = given;
  history.replaceState(null, "", location.pathname + location.search);
}
takeToken();
addEventListener("popstate", takeToken);

export async function request(method, path, body, signal) {
  const headers = { "content-type": "application/json" };
  if (localStorage.token) headers.authorization = `Bearer ${localStorage.token}`;
  const options = { method, headers, signal, body: body && JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch((error) => {
    if (signal?.aborted) throw error;
    throw new Error("The server does not answer. Check that `factloom serve` is still running.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const message = problem.error ?? "The server failed. What it printed has the details.";
  throw Object.assign(new Error(message), { column: problem.column, status: response.status });
}

export const send = async (...call) => (await request(...call)).json();

/** A list becomes a repeated parameter. */
export function get(path, parameters = {}, signal = undefined) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value].flat().map((each) => [name, each]),
  );
  return send("GET", `${path}?${new URLSearchParams(pairs)}`, undefined, signal);
}
