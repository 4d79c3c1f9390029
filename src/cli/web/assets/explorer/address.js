// Keeps the position in the URL, and the game that led to it in the browser's history.

import { get } from "../common/server.js";
import { preferredBoard } from "../common/masthead.js";
import { newGame, play, positionOf } from "./game.js";
import { hasBothLions } from "./position.js";

/** A position without a lion is written as the one before it and the capture. */
function query({ game, bottom }) {
  const position = positionOf(game);
  const fields = hasBothLions(position)
    ? [`position=${position}`]
    : [`position=${positionOf(game, game.cursor - 1)}`, `move=${game.plies[game.cursor - 1].move}`];
  return `?${[...fields, ...(bottom === "G" ? ["flip=1"] : [])].join("&")}`;
}

/** `isNew` makes an entry that the Back button returns from. */
export function remember(saved, isNew) {
  try {
    history[isNew ? "pushState" : "replaceState"](saved, "", query(saved));
  } catch {
    // Browsers refuse bursts, as from a held key. The next change catches up.
  }
}

/** The board that the URL names, or else the likeliest of those solved. */
export function wantedBoard({ boards, usual, starts }) {
  const isDone = ({ state }) => state === "done";
  const asked = new URLSearchParams(location.search).get("board");
  if (Object.hasOwn(starts, asked)) return asked;
  return preferredBoard(boards, (entry) => entry.board === usual && isDone(entry), isDone) ?? usual;
}

/** What the URL asks for. Its position may be in any notation, so the server reads it. */
export async function fromAddress(setup) {
  const fields = new URLSearchParams(location.search);
  const bottom = fields.has("flip") ? "G" : "S";
  const position = fields.get("position") || setup.starts[wantedBoard(setup)];
  const probe = await get("/api/probe", { position });
  const rated = probe.moves.find(({ move }) => move === fields.get("move"));
  const game = newGame(probe.position);
  return { game: rated ? play(game, rated) : game, bottom };
}
