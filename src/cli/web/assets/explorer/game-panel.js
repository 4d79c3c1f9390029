// The moves played, and what a review says about them.

import { byId, html, setDisabled } from "../common/dom.js";
import { isAtEnd, isRecord, positionOf } from "./game.js";
import { ButtonList } from "./lists.js";
import { moveLabel, valueLabel, valueText } from "./values.js";

const list = new ButtonList(byId("plies"));
/** What is on show. A record can have thousands of plies, so a step through it redraws none. */
let shown = {};

function summary({ sente, gote, summary, decided, notes }, onGoTo) {
  return [
    (sente || gote) && html("p", {}, html("strong", {}, `${sente ?? "Sente"} – ${gote ?? "Gote"}`)),
    html("p", {}, summary),
    html("button", { onclick: () => onGoTo(decided.ply) }, decided.text),
    ...notes.map((note) => html("p", { class: "faint" }, note)),
  ].filter(Boolean);
}

/** `onTry` gets a cursor and the better move to play there. */
export function showGame(game, { showsValues, onGoTo, onTry }) {
  const record = isRecord(game) && showsValues ? game.record : null;
  if (record !== shown.record) byId("review-summary").replaceChildren(...(record ? summary(record, onGoTo) : []));

  const row = (ply, index) => {
    const { mark, best } = showsValues ? ply : {};
    const played = html(
      "button",
      { onclick: () => onGoTo(index + 1) },
      html("span", { class: "number" }, index + 1),
      moveLabel({ ...ply, text: ply.written ?? ply.text }, positionOf(game, index)),
      mark && html("span", { class: `tag ${mark}` }, mark),
      showsValues && valueLabel(ply),
    );
    if (!mark) return played;
    const onclick = () => onTry(index, best);
    return [played, html("button", { class: "better", onclick }, `Best was ${best.text}, ${valueText(best)}.`)];
  };
  const current = Math.max(0, game.cursor - 1);
  if (game.plies !== shown.plies || showsValues !== shown.showsValues) list.fill(game.plies.map(row), current);
  shown.button?.removeAttribute("aria-current");
  shown = { record, plies: game.plies, showsValues, button: list.moveTo(current) };
  if (game.cursor > 0) shown.button.setAttribute("aria-current", "step");

  setDisabled(["undo", "first", "back"], game.cursor === 0);
  setDisabled(["forward", "last"], isAtEnd(game));
  setDisabled(["review"], game.plies.length === 0);
  byId("game").classList.toggle("reviewed", game.record !== null);
  byId("to-record").hidden = game.branch === null;
}
