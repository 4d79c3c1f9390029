// Values and moves in words. Each result has a sign of its own, so colour is never needed.

import { html } from "../common/dom.js";
import { SIDE_NAMES, animalOf, parse, pieceAt, spotsOf, turnOf } from "./position.js";

const SIGNS = { win: "▲", draw: "=", loss: "▼" };

export const pliesText = (count) => `${count} ${count === 1 ? "ply" : "plies"}`;

export const valueText = ({ result, plies }) => (plies == null ? result : `${result} in ${plies}`);

export const shortValue = ({ result, plies }) => (plies == null ? result : `${result} ${plies}`);

export function valueLabel(value) {
  const sign = html("span", { "aria-hidden": true }, `${SIGNS[value.result]} `);
  return html("span", { class: `value ${value.result}` }, sign, valueText(value));
}

/** The mover's animal and the move's text, for a move played from the position `before`. */
export function moveLabel({ move, text }, before) {
  const side = turnOf(before);
  const animal = animalOf(pieceAt(parse(before), spotsOf(move, side).from));
  const [name, src] = [SIDE_NAMES[side], `/art/${animal}.svg`];
  return [
    html("img", { class: `mover ${name.toLowerCase()}`, src, alt: `${name}’s ${animal}` }),
    html("span", { class: "move-text" }, text),
  ];
}
