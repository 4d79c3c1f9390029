// The verdict, the ranked moves and the best line.

import { byId, html, setText } from "../common/dom.js";
import { ButtonList } from "./lists.js";
import { SIDE_NAMES, other, turnOf } from "./position.js";
import { moveLabel, valueLabel, valueText } from "./values.js";

const ENDINGS = {
  capture: "The lion is captured.",
  try: "The lion reaches the far rank: a try.",
  "no move": "The other side has no move.",
  repetition: "The position repeats.",
};

const moveList = new ButtonList(byId("moves"));
const lineList = new ButtonList(byId("line"));

function verdict({ position, result, plies, ending }, showsValues) {
  if (ending?.winner) return [`${ending.winner} has won`, ENDINGS[ending.by]];
  if (ending) return ["Drawn by repetition", "The position has occurred three times."];
  const side = turnOf(position);
  const toMove = `${SIDE_NAMES[side]} to move`;
  if (!showsValues) return [toMove, "Values are hidden."];
  if (result === "draw") return ["Draw", `${toMove}: neither side can force a win.`, result];
  const winner = SIDE_NAMES[result === "win" ? side : other(side)];
  const distance = `${plies} ${plies === 1 ? "ply" : "plies"}`;
  return [`${winner} wins in ${distance}`, `${toMove}: ${valueText({ result, plies })} with best play.`, result];
}

/** A few words for the mover's hand. On a phone the verdict itself may be out of sight. */
export function turnStatus(turn, showsValues) {
  if (turn?.ending) return { win: "has won", loss: "has lost" }[turn.ending.winner && turn.result] ?? "has drawn";
  return turn && showsValues ? `to move, ${valueText(turn)}` : "to move";
}

/** `turn` is the server's answer for the position, or null if it has none. */
export function showAnalysis(turn, { showsValues, onPlay, onPoint }) {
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

/** `onFollow` gets the number of plies to go along the line. */
export function showLine(line, onFollow) {
  const button = ({ text }, index) =>
    html(
      "button",
      { onclick: () => onFollow(index + 1) },
      html("span", { class: "number" }, index + 1),
      html("span", { class: "move-text" }, text),
    );
  lineList.fill(line?.moves.map(button) ?? []);
  setText(byId("line-end"), line ? `It ends at ply ${line.moves.length}. ${ENDINGS[line.end]}` : "");
}
