// Games that another has replaced. They are kept, so that no click can lose one.

import { byId, html } from "../common/dom.js";
import { action, say } from "../common/messages.js";
import { holds } from "./game.js";
import { boardOf } from "./position.js";
import { pliesText } from "./values.js";

const MOST_KEPT = 30;

function describe({ start, plies, record }) {
  if (plies.length === 0 && !record) return start;
  const players = record?.sente || record?.gote ? `${record.sente ?? "Sente"} – ${record.gote ?? "Gote"}` : boardOf(start);
  const last = plies.at(-1);
  return `${players}, ${pliesText(plies.length)}${last ? `, to ${last.written ?? last.text}` : ""}`;
}

export class EarlierGames {
  /** The latest first. */
  games;
  #starts;
  #onOpen;

  constructor(games, starts, onOpen) {
    [this.games, this.#starts, this.#onOpen] = [games, Object.values(starts), onOpen];
    this.#show();
  }

  /** Keeps `old` unless `next` holds all of it, and says whether it did. */
  keep(old, next) {
    const isBlank = old.plies.length === 0 && !old.record && this.#starts.includes(old.start);
    const isLost = !isBlank && !holds(next, old);
    const isNew = isLost && !this.games.some((game) => holds(game, old));
    const games = this.games.filter((game) => !holds(next, game) && !(isNew && holds(old, game)));
    if (isNew || games.length < this.games.length) {
      this.games = [...(isNew ? [old] : []), ...games].slice(0, MOST_KEPT);
      this.#show();
    }
    return isLost;
  }

  /** Offers a game back, or with none withdraws the offer. */
  offer(game) {
    if (!game) return say(byId("offer"));
    const what = game.plies.length > 0 ? `game of ${pliesText(game.plies.length)}` : "position";
    const close = html("button", { "aria-label": "Dismiss", onclick: () => this.offer(null) }, "×");
    say(byId("offer"), `The ${what} is set aside.`, action("Bring it back", () => this.#onOpen(game)), close);
  }

  #show() {
    const entry = (game) => html("li", {}, action(describe(game), () => this.#onOpen(game)));
    byId("earlier").replaceChildren(...this.games.map(entry));
    byId("earlier-card").hidden = this.games.length === 0;
  }
}
