// The Explorer's state, and what each action does to it.

import { byId, setText } from "../common/dom.js";
import { showBoards } from "../common/masthead.js";
import { get, pause, post } from "../common/server.js";
import { remember } from "./address.js";
import { showAnalysis, showLine, turnStatus } from "./analysis-panel.js";
import { Board } from "./board.js";
import * as edits from "./edits.js";
import { showGame } from "./game-panel.js";
import * as games from "./game.js";
import { boardOf, other, ownerOf, parse, pieceAt, spotsOf, turnOf } from "./position.js";

/** Milliseconds before the table replies, so that the two moves are seen apart. */
const REPLY_DELAY = 450;
/** Milliseconds between attempts while there is no table or no server. */
const RETRY_DELAY = 1500;

export class Explorer {
  #setup;
  #board;
  /** What the browser's history keeps. `opponent` is the table's side, or "". */
  #state = { game: null, bottom: "S", opponent: "", sight: "", showsValues: true };
  /** The server's answer for the position, once it has come. */
  #turn = null;
  #answered = Promise.resolve();
  #asking = new AbortController();
  #selected = null;
  /** The game to return to on Cancel, while the editor is open. */
  #beforeEditing = null;

  constructor(setup) {
    this.#setup = setup;
    this.#board = new Board(byId("board"), setup.steps);
  }

  get game() {
    return this.#state.game;
  }

  get position() {
    return games.positionOf(this.game);
  }

  get isEditing() {
    return this.#beforeEditing !== null;
  }

  /** Changes part of the state. With `isNew`, the Back button undoes the change. */
  update(changes, isNew = false) {
    this.#state = { ...this.#state, ...changes };
    remember(this.#state, isNew);
    this.#selected = this.#turn = null;
    this.#asking.abort();
    this.#asking = new AbortController();
    this.#drawAll();
    this.#answered = this.#ask(this.#asking.signal);
  }

  restore(state) {
    this.#beforeEditing = null;
    this.update(state);
  }

  /** Shows another game. The table does not play on in it unasked. */
  open(game) {
    this.#beforeEditing = null;
    this.update({ game, opponent: "", showsValues: true }, true);
  }

  restart(board = boardOf(this.position)) {
    this.#beforeEditing = null;
    this.update({ game: games.newGame(this.#setup.starts[board]) }, true);
  }

  goTo(cursor) {
    const game = games.goTo(this.game, cursor);
    if (game.cursor !== this.game.cursor) this.update({ game });
  }

  /** Against the table it goes back to the user's own turn. */
  undo() {
    const count = this.#state.opponent === other(turnOf(this.position)) ? 2 : 1;
    if (this.game.cursor > 0) this.update({ game: games.undo(this.game, count) });
  }

  flip() {
    this.update({ bottom: other(this.#state.bottom) });
  }

  setOpponent(opponent) {
    if (!opponent) return this.update({ opponent, showsValues: true });
    const game = { ...games.cut(this.game), record: null, branch: null };
    this.update({ game, opponent, bottom: other(opponent), showsValues: false }, true);
  }

  startEditing(position) {
    this.#beforeEditing = this.game;
    this.update({ game: games.newGame(position) }, true);
    this.#board.focus();
  }

  /** Applies one of the editor's changes, given the position and the selected spot. */
  edit(change) {
    const position = change(this.position, this.#selected);
    if (position) this.update({ game: games.newGame(position) });
  }

  stopEditing(keeps) {
    const before = this.#beforeEditing;
    const isChanged = keeps && this.position !== games.positionOf(before);
    this.restore({ game: isChanged ? this.game : before });
    byId("edit").focus();
  }

  canPick(spot) {
    const letter = pieceAt(parse(this.position), spot);
    if (!letter || this.isEditing) return Boolean(letter);
    return ownerOf(letter) === turnOf(this.position) && this.#mayMove;
  }

  select(spot) {
    this.#selected = spot;
    this.#drawBoard();
  }

  tap(spot) {
    const from = this.#selected;
    if (spot === from) this.select(null);
    else if (from && (this.isEditing || !this.canPick(spot))) this.carry(from, spot);
    else this.select(this.canPick(spot) ? spot : null);
  }

  async carry(from, to) {
    if (from === to) return;
    this.select(null);
    if (!to) return;
    if (this.isEditing) return this.edit((position) => edits.carry(position, from, to));
    // A quick hand can be ahead of the list of legal moves.
    const { signal } = this.#asking;
    if (!this.#turn) await this.#answered;
    const rated = this.#movesFrom(from).find((move) => move.to === to);
    if (rated && !signal.aborted) this.#play(rated);
  }

  get #isTablesTurn() {
    return !this.isEditing && this.#state.opponent === turnOf(this.position);
  }

  /** Analysis may go on past a repetition, as some records do. A game against the table may not. */
  get #mayMove() {
    const ending = this.#turn?.ending;
    return !this.#isTablesTurn && !(ending && (ending.winner || this.#state.opponent));
  }

  #located(rated) {
    return { ...rated, ...spotsOf(rated.move, turnOf(this.position)) };
  }

  #movesFrom(spot) {
    return (this.#turn?.moves ?? []).map((rated) => this.#located(rated)).filter(({ from }) => from === spot);
  }

  #play(rated) {
    if (!this.#turn || !this.#mayMove) return;
    this.#beforeEditing = null;
    const game = this.#state.opponent ? games.cut(this.game) : this.game;
    this.update({ game: games.play(game, rated) }, true);
  }

  async #ask(signal) {
    const { game, sight } = this.#state;
    const mustReply = this.#isTablesTurn && game.cursor === game.plies.length;
    const opponent = mustReply ? { sight: Number(sight) || null, seed: Math.floor(Math.random() * 2 ** 32) } : null;
    const body = JSON.stringify({ start: game.start, moves: games.movesOf(game), opponent });
    const outcome = await post("/page/turn", {}, body, signal).catch((error) => error);
    if (signal.aborted) return;
    const error = outcome instanceof Error ? outcome : null;
    this.#turn = error ? null : outcome;
    setText(byId("notice"), error?.message ?? "");
    this.#drawAnalysis();
    this.#drawBoard();
    this.#askLine(signal);
    if (error && error.status !== 400) this.#retry(signal);
    if (this.#turn?.reply) this.#reply(signal);
  }

  async #retry(signal) {
    await pause(RETRY_DELAY);
    if (!signal.aborted) this.#answered = this.#ask(signal);
  }

  async #reply(signal) {
    const rated = this.#turn.moves.find(({ move }) => move === this.#turn.reply);
    await pause(REPLY_DELAY);
    if (!signal.aborted) this.update({ game: games.play(this.game, rated) });
  }

  async #askLine(signal) {
    const isWanted = this.#state.showsValues && this.#turn?.moves.length > 0;
    byId("line-card").hidden = !isWanted;
    const report = (error) => void (signal.aborted || setText(byId("notice"), error.message));
    const line = isWanted ? await get("/api/line", { position: this.position }, signal).catch(report) : null;
    if (signal.aborted) return;
    byId("line").removeAttribute("aria-busy");
    showLine(line, (plies) => {
      if (!signal.aborted) this.open(games.goTo(line.moves.reduce(games.play, this.game), this.game.cursor + plies));
    });
  }

  /** Offers boards that were solved since the page was opened. */
  async refreshBoards() {
    this.#setup = await get("/page/setup").catch(() => this.#setup);
    showBoards(this.#setup.boards, boardOf(this.position));
  }

  #drawAll() {
    const { opponent, sight, showsValues } = this.#state;
    byId("explorer").hidden = false;
    byId("tools").hidden = this.isEditing;
    byId("editor").hidden = !this.isEditing;
    byId("edit-turn").value = turnOf(this.position);
    byId("opponent").value = opponent;
    byId("opponent").disabled = this.isEditing;
    byId("level").value = sight;
    byId("show-values").checked = showsValues;
    for (const id of ["analysis", "line"]) byId(id).setAttribute("aria-busy", true);
    setText(byId("position"), this.position);
    showBoards(this.#setup.boards, boardOf(this.position));
    showGame(this.game, { showsValues, onGoTo: (cursor) => this.goTo(cursor) });
    this.#drawBoard();
  }

  #drawAnalysis() {
    byId("analysis").removeAttribute("aria-busy");
    showAnalysis(this.#turn, {
      showsValues: this.#state.showsValues,
      onPlay: (rated) => this.#play(rated),
      onPoint: (rated) => this.#point(rated),
    });
  }

  #drawBoard() {
    const { game, bottom, showsValues } = this.#state;
    const [selected, lastPly] = [this.#selected, game.plies[game.cursor - 1]];
    const moves = this.isEditing ? [] : this.#movesFrom(selected);
    this.#board.draw({
      position: parse(this.position),
      status: turnStatus(this.#turn, showsValues),
      bottom,
      last: lastPly && spotsOf(lastPly.move, other(turnOf(this.position))),
      selected,
      targets: new Map(moves.map((move) => [move.to, showsValues ? move : null])),
      canPick: (spot) => this.canPick(spot),
    });
    this.#point(null);
    byId("edit-owner").setAttribute("aria-disabled", !edits.changeOwner(this.position, selected));
    byId("edit-hen").setAttribute("aria-disabled", !edits.toggleHen(this.position, selected));
  }

  /** Points at a move of the list, or else at the best. */
  #point(rated) {
    const { showsValues } = this.#state;
    const best = showsValues && !this.#selected && !this.isEditing ? this.#turn?.moves[0] : null;
    const move = this.#turn && (rated ?? best);
    this.#board.point(move && { ...this.#located(move), result: showsValues ? move.result : "draw" });
  }
}
