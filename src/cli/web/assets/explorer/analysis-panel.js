// The verdict, the ranked moves and the best line.

import { byId, html, setText } from "../common/dom.js";
import { ButtonList } from "./lists.js";
import { SIDE_NAMES, other, turnOf } from "./position.js";
import { moveLabel, pliesText, valueLabel, valueText } from "./values.js";

/** Why a game ends, given the side whose turn it would be. */
const ENDINGS = {
  capture: () => "The lion is captured.",
  try: () => "The lion reaches the far rank: a try.",
  "both tries": () => "Both lions are safe on their far ranks.",
  "no move": (side) => `${SIDE_NAMES[side]} has no move.`,
  repetition: () => "The position repeats.",
};

const moveList = new ButtonList(byId("moves"));
const lineList = new ButtonList(byId("line"));

function verdict({ position, result, plies, ending }, showsValues) {
  const side = turnOf(position);
  if (ending?.by === "repetition") return ["Drawn by repetition", "The position has occurred too often."];
  if (ending) return [ending.winner ? `${ending.winner} has won` : "Drawn", ENDINGS[ending.by](side)];
  const toMove = `${SIDE_NAMES[side]} to move`;
  if (!showsValues) return [toMove, "Values are hidden."];
  if (result === "draw") return ["Draw", `${toMove}: neither can force a win.`, result];
  const winner = SIDE_NAMES[result === "win" ? side : other(side)];
  return [`${winner} wins in ${pliesText(plies)}`, `${toMove}: ${valueText({ result, plies })} with best play.`, result];
}

/** A few words for the mover's hand. */
export function turnStatus(turn, showsValues) {
  const winner = turn?.ending?.winner;
  if (winner) return winner === SIDE_NAMES[turnOf(turn.position)] ? "has won" : "has lost";
  if (turn?.ending) return "has drawn";
  return turn && showsValues ? `to move, ${valueText(turn)}` : "to move";
}

/** `turn` is the server's answer for the position, or null if it has none. */
export function showAnalysis(turn, { showsValues, mayMove, onPlay, onPoint }) {
  const [headline, detail, result] = turn ? verdict(turn, showsValues) : ["No value", ""];
  setText(byId("headline"), headline);
  setText(byId("detail"), detail);
  byId("verdict").className = result ?? "";

  const moves = turn?.moves ?? [];
  const button = (rated) => {
    const [point, leave] = [() => onPoint(rated), () => onPoint(null)];
    const isBest = rated.result === moves[0].result && rated.plies === moves[0].plies;
    return html(
      "button",
      {
        class: showsValues ? rated.result : "draw",
        "data-move": rated.move,
        "aria-disabled": !mayMove,
        onclick: () => onPlay(rated),
        onpointerenter: point,
        onfocus: point,
        onpointerleave: leave,
        onblur: leave,
      },
      moveLabel(rated, turn.position),
      showsValues && isBest && html("span", { class: "tag" }, "best"),
      showsValues && valueLabel(rated),
    );
  };
  // Their order would give the values away.
  const listed = showsValues ? moves : moves.toSorted((a, b) => a.text.localeCompare(b.text));
  moveList.fill(listed.map(button));
}

/** `line` is the server's, or else the reason that there is none. `onFollow` gets a number of plies. */
export function showLine(line, { mayFollow, onFollow }) {
  const moves = line.moves ?? [];
  const button = ({ text }, index) =>
    html(
      "button",
      { "aria-disabled": !mayFollow, onclick: () => onFollow(index + 1) },
      html("span", { class: "number" }, index + 1),
      html("span", { class: "move-text" }, text),
    );
  lineList.fill(moves.map(button));
  const end = () => `It ends at ply ${moves.length}. ${ENDINGS[line.ending?.by ?? "repetition"](turnOf(moves.at(-1).position))}`;
  setText(byId("line-end"), moves.length > 0 ? end() : line);
  byId("line").removeAttribute("aria-busy");
}
