// Requests to the server.

/** `status` is the HTTP status, or 0 if the server could not be reached. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, parameters, options) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  let response, answer;
  try {
    response = await fetch(`${path}?${new URLSearchParams(given)}`, options);
    answer = await response.json();
  } catch {
    throw new Refusal(0, "The server does not answer. Is `dobutsu serve` still running?");
  }
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

export const get = (path, parameters = {}, signal) => request(path, parameters, { signal });

export function post(path, parameters, body, signal) {
  return request(path, parameters, { method: "POST", body, signal });
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
