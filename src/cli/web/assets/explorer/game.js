// A game as plain data that is never changed in place, so the browser's history can keep it.
//
//   start   the first position
//   plies   the moves, each as the server rated it
//   cursor  how many of them are on the board
//   record  the review that the game came from, or null
//   branch  the cursor at which the plies leave the record, or null

export const newGame = (start) => ({ start, plies: [], cursor: 0, record: null, branch: null });

export function reviewedGame(review) {
  if (review.moves.length === 0) return newGame(review.start);
  return { ...newGame(review.start), plies: review.moves, cursor: review.decided?.ply ?? 0, record: review };
}

export const positionOf = (game, cursor = game.cursor) => game.plies[cursor - 1]?.position ?? game.start;

export const movesOf = (game) => game.plies.slice(0, game.cursor).map(({ move }) => move);

export const isRecord = (game) => game.record !== null && game.branch === null;

export const goTo = (game, cursor) => ({ ...game, cursor: Math.max(0, Math.min(game.plies.length, cursor)) });

/** Drops the plies after the cursor. */
export function cut(game) {
  const branch = game.record && Math.min(game.branch ?? Infinity, game.cursor);
  return { ...game, plies: game.plies.slice(0, game.cursor), branch };
}

/** Follows the game if that is its next move, and otherwise leaves it there. */
export function play(game, rated) {
  if (game.plies[game.cursor]?.move === rated.move) return goTo(game, game.cursor + 1);
  const kept = cut(game);
  return { ...kept, plies: [...kept.plies, rated], cursor: game.cursor + 1 };
}

export const backToRecord = (game) => ({ ...game, plies: game.record.moves, cursor: game.branch, branch: null });

/** Takes moves back. A record's own moves stay in the list. */
export function undo(game, count) {
  const earlier = goTo(game, game.cursor - count);
  if (isRecord(game)) return earlier;
  const isBackInRecord = game.record && earlier.cursor <= game.branch;
  return isBackInRecord ? goTo(backToRecord(game), earlier.cursor) : cut(earlier);
}

/** The game as a record that the server can review. */
export const recordText = (game) => [`new ${game.start}`, "force", ...game.plies.map(({ text }) => text)].join("\n");
