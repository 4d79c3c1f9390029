// The state and the totals of a solve.

import { byId, setFacts, setText } from "../common/dom.js";
import { diskSize, grouped, memorySize, restName, timeSpan, withShare } from "./format.js";

const ACTIVITIES = { checking: "Checking the files of", writing: "Writing the table of" };

function headline({ state, phase, board }) {
  if (state === "done") return [`${board} is solved`, "Every position has its exact value."];
  if (state === "running") return [`${ACTIVITIES[phase] ?? "Solving"} ${board}…`, "Updated every second."];
  return [`The ${board} solve is interrupted`, "Run the same “dobutsu solve” command to resume it."];
}

function memory({ memory_used: used, memory_budget: budget }) {
  if (!budget) return ["Memory", null];
  if (!used) return ["Memory budget", memorySize(budget)];
  return ["Memory", `${memorySize(used)} of ${memorySize(budget)}`];
}

export function showSummary(status) {
  const { positions, won, lost, open } = status;
  const [state, advice] = headline(status);
  setText(byId("state"), state);
  setText(byId("advice"), advice);

  const [wonBar, lostBar] = byId("shares").children;
  wonBar.style.width = `${(100 * won) / positions}%`;
  lostBar.style.width = `${(100 * lost) / positions}%`;
  setText(byId("won"), `Won ${withShare(won, positions)}`);
  setText(byId("lost"), `Lost ${withShare(lost, positions)}`);
  setText(byId("open"), `${restName(status)} ${withShare(open, positions)}`);

  setFacts(byId("figures"), [
    ["Ply", grouped(status.ply)],
    ["Last durable ply", status.state === "done" ? null : grouped(status.durable_ply)],
    ["Stored positions", grouped(positions)],
    ["Decided a second", grouped(status.positions_per_second)],
    ["Time spent", timeSpan(status.seconds_spent)],
    ["Time left, about", timeSpan(status.seconds_left)],
    memory(status),
    ["Disk", diskSize(status.disk_bytes)],
  ]);
}
