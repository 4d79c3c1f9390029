// Every call to the server. No other module knows that there is HTTP behind the page.

/** Milliseconds before an answer counts as slow, and before a quick question is given up. */
const [SLOW, HUNG] = [1000, 10_000];
/** Milliseconds between attempts while there is no table or no server. */
export const RETRY_DELAY = 1500;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The question was at fault, so asking it again cannot help. `notations` may list some that would. */
export class BadInput extends Error {}

export class Outage extends Error {
  message = "The server does not answer. Is `dobutsu serve` still running?";
}

/** Tells `listener` whenever the server is "up", "slow" or "down". */
export const watch = (listener) => listeners.push(listener);

const listeners = [];
const overdue = new Set();
let isDown = false;
let recheck;

function announce() {
  for (const listener of listeners) listener(isDown ? "down" : overdue.size > 0 ? "slow" : "up");
}

/** A request that `isLong` may take any time, and its caller shows that it is under way. */
async function request(path, { query = {}, body, signal, isLong = false }) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  const signals = [signal, !isLong && AbortSignal.timeout(HUNG)].filter(Boolean);
  const timer = setTimeout(() => isLong || (overdue.add(timer), announce()), SLOW);
  let response, answer;
  try {
    response = await fetch(`${path}?${given}`, { method: body ? "POST" : "GET", body, signal: AbortSignal.any(signals) });
    answer = await response.json();
    isDown = false;
  } catch {
    signal?.throwIfAborted();
    isDown = true;
    // Nothing else may be asking, and the page must notice the server's return.
    clearTimeout(recheck);
    recheck = setTimeout(() => setup().catch(() => {}), RETRY_DELAY);
    throw new Outage();
  } finally {
    clearTimeout(timer);
    overdue.delete(timer);
    announce();
  }
  if (response.ok) return answer;
  if (![400, 413].includes(response.status)) throw new Error(answer.error);
  throw Object.assign(new BadInput(answer.error), { notations: answer.notations });
}

/** The boards on offer, their starts, the rules and the names of the notations. */
export const setup = () => request("/page/setup", {});

export const status = (board) => request("/api/status", { query: { board, chunks: true } });

// Below, `game` is as `forServer` in explorer/game.js gives it.

/** The value, the rated moves and the ending after the game's moves, and the reply of an `opponent`. */
export const turn = (game, signal) => request("/page/turn", { body: JSON.stringify(game), signal });

export const line = (game, signal) => request("/page/line", { body: JSON.stringify(game), signal });

/** `record` is bytes, in any format. */
export function reviewRecord(record, notation, signal) {
  return request("/page/review", { query: { notation }, body: record, signal, isLong: true });
}

export function reviewGame(game, signal) {
  return request("/page/review-game", { body: JSON.stringify(game), signal, isLong: true });
}

/** The game as the text of a "kif" or "pgn" file, with its verdicts. */
export function write(game, format, signal) {
  return request("/page/write", { query: { format }, body: JSON.stringify(game), signal, isLong: true });
}
