// The moves played, and what a review says about them.

import { byId, html } from "../common/dom.js";
import { isRecord, positionOf } from "./game.js";
import { ButtonList } from "./lists.js";
import { moveLabel, valueLabel, valueText } from "./values.js";

const list = new ButtonList(byId("plies"));
let summarised = null;

function summary({ sente, gote, summary, decided, notes }, onGoTo) {
  return [
    (sente || gote) && html("p", {}, html("strong", {}, `${sente ?? "Sente"} – ${gote ?? "Gote"}`)),
    html("p", {}, summary),
    decided && html("button", { onclick: () => onGoTo(decided.ply) }, decided.text),
    ...notes.map((note) => html("p", { class: "faint" }, note)),
  ].filter(Boolean);
}

export function showGame(game, { showsValues, onGoTo }) {
  const record = isRecord(game) && showsValues ? game.record : null;
  if (record !== summarised) byId("review-summary").replaceChildren(...(record ? summary(record, onGoTo) : []));
  summarised = record;

  const button = (ply, index) => {
    const mark = showsValues && ply.mark;
    return html(
      "button",
      { "aria-current": index + 1 === game.cursor ? "step" : null, onclick: () => onGoTo(index + 1) },
      html("span", { class: "number" }, index + 1),
      moveLabel(ply, positionOf(game, index)),
      mark && html("span", { class: `tag ${mark}` }, mark),
      showsValues && valueLabel(ply),
      mark && html("span", { class: "better faint" }, `Best was ${ply.best.text}, ${valueText(ply.best)}.`),
    );
  };
  list.fill(game.plies.map(button), Math.max(0, game.cursor - 1));

  // Unlike `disabled`, this lets a button keep the focus.
  const disable = (ids, isOff) => ids.forEach((id) => byId(id).setAttribute("aria-disabled", isOff));
  disable(["undo", "first", "back"], game.cursor === 0);
  disable(["forward", "last"], game.cursor === game.plies.length);
  byId("game").classList.toggle("reviewed", game.record !== null);
  byId("to-record").hidden = game.branch === null;
  byId("review").hidden = game.record !== null || game.plies.length === 0;
}
