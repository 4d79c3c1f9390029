// Keeps the position in the URL, and the game that led to it in the browser's history and storage.

import { preferredBoard } from "../common/masthead.js";
import * as server from "../common/server.js";
import { forServer, newGame, play, positionOf } from "./game.js";

const STORAGE_KEY = "explorer";

const query = ({ game, bottom }) => `?position=${positionOf(game)}${bottom === "G" ? "&flip=1" : ""}`;

/** `isNew` makes an entry that the Back button returns from. */
export function remember(state, isNew) {
  try {
    history[isNew ? "pushState" : "replaceState"](state, "", query(state));
  } catch {
    // Browsers refuse bursts, as from a held key. The next change catches up.
  }
}

/** Keeps the tab's games while it shows another page: as many as there is room for. */
export function store(state, earlier) {
  for (let count = earlier.length; count >= 0; count--) {
    try {
      return sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ state, earlier: earlier.slice(0, count) }));
    } catch {
      // The storage is full, or turned off.
    }
  }
}

export function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY));
  } catch {
    return null;
  }
}

/** The board that a URL's fields name, or else the likeliest of those solved. */
export function wantedBoard(fields, { boards, usual, starts }) {
  const isDone = ({ state }) => state === "done";
  if (Object.hasOwn(starts, fields.get("board"))) return fields.get("board");
  return preferredBoard(boards, (entry) => entry.board === usual && isDone(entry), isDone) ?? usual;
}

/** What a URL's fields ask for. The position may be in any notation, so the server reads it. */
export async function fromAddress(fields, setup) {
  const bottom = ["", "1", "true"].includes(fields.get("flip")) ? "G" : "S";
  const position = fields.get("position") || setup.starts[wantedBoard(fields, setup)];
  const turn = await server.turn(forServer(newGame(position)));
  const game = newGame(turn.position);
  if (!fields.get("move")) return { game, bottom };
  const rated = turn.moves.find(({ move }) => move === fields.get("move"));
  if (!rated) throw new server.BadInput(`The link’s move, ${fields.get("move")}, is not legal in its position.`);
  return { game: play(game, rated), bottom };
}
