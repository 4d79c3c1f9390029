// Connects the buttons, the menus and the keys to the Explorer.

import { byId, setText } from "../common/dom.js";
import { post } from "../common/server.js";
import * as edits from "./edits.js";
import * as games from "./game.js";
import { watchGestures } from "./gestures.js";
import { openPasteDialog, setUpPasting } from "./paste.js";
import { hasBothLions } from "./position.js";

/** The button that each key presses. */
const SHORTCUTS = {
  u: "undo",
  f: "flip",
  e: "edit",
  p: "paste",
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "forward",
  End: "last",
};

export function connect(explorer, setup) {
  const openReview = (review) => explorer.open(games.reviewedGame(review));
  const clicks = {
    undo: () => explorer.undo(),
    flip: () => explorer.flip(),
    new: () => explorer.restart(),
    paste: openPasteDialog,
    edit: () => {
      const { game, position } = explorer;
      explorer.startEditing(hasBothLions(position) ? position : games.positionOf(game, game.cursor - 1));
    },
    "edit-owner": () => explorer.edit(edits.changeOwner),
    "edit-hen": () => explorer.edit(edits.toggleHen),
    "edit-clear": () => explorer.edit(edits.clear),
    "edit-cancel": () => explorer.stopEditing(false),
    "edit-done": () => explorer.stopEditing(true),
    first: () => explorer.goTo(0),
    back: () => explorer.goTo(explorer.game.cursor - 1),
    forward: () => explorer.goTo(explorer.game.cursor + 1),
    last: () => explorer.goTo(Infinity),
    "to-record": () => explorer.open(games.backToRecord(explorer.game)),
    review: () =>
      post("/page/review", { notation: "dobutsu" }, games.recordText(explorer.game)).then(openReview, (error) =>
        setText(byId("notice"), error.message),
      ),
  };
  const changes = {
    "board-menu": ({ value }) => explorer.restart(value),
    "edit-turn": ({ value }) => explorer.edit((position) => edits.withTurn(position, value)),
    opponent: ({ value }) => explorer.setOpponent(value),
    level: ({ value }) => explorer.update({ sight: value }),
    "show-values": ({ checked }) => explorer.update({ showsValues: checked }),
  };
  for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
  for (const [id, act] of Object.entries(changes)) byId(id).addEventListener("change", ({ target }) => act(target));

  watchGestures(byId("board"), {
    canPick: (spot) => explorer.canPick(spot),
    tap: (spot) => explorer.tap(spot),
    lift: (spot) => explorer.select(spot),
    drop: (from, to) => explorer.carry(from, to),
  });
  setUpPasting(setup, openReview);
  addEventListener("popstate", ({ state }) => state && explorer.restore(state));
  addEventListener("focus", () => explorer.refreshBoards());
  addEventListener("keydown", (event) => pressKey(explorer, event));
}

function pressKey(explorer, event) {
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  if (isTaken || event.target.closest("dialog, select")) return;
  if (event.key === "Escape") return explorer.select(null);
  const id = SHORTCUTS[event.key] ?? SHORTCUTS[event.key.toLowerCase()];
  if (!id || (explorer.isEditing && id !== "flip")) return;
  event.preventDefault();
  byId(id).click();
}
