import { download, fill, h, note } from "../dom";
import { Drawing } from "../drawing";
import { FoldedTrace } from "../folded";
import { key, legend } from "../legend";
import { Player } from "../player";
import type { Trace } from "../protocol";
import { readSteps, SolverState, tell, worklist, type Step } from "../solve";
import { tooLarge } from "./graph";
import { withoutAnalysis, type Panel, type Workbench } from "./panel";

/** How many of the innermost queries are spelled out. */
const maxStack = 4;

function replayLegend({ jsonl, verbose, truncated, solver }: Trace): HTMLElement {
  const part = truncated ? " this part" : "";
  return legend(
    solver === worklist
      ? [key("called", "being evaluated"), key("stable", "stable"), key("destabilised", "on the worklist")]
      : [key("called", "on the query stack"), key("stable", "stable"), key("destabilised", "destabilised")],
    h("span", { className: "grow" }, h("b", {}, "∇"), "widening point"),
    download(`Download${part}`, "trace.txt", verbose), download("JSON Lines", "trace.jsonl", jsonl));
}

/** A replay of the solve, on its graph and beside its verbose trace. */
export class ReplayPanel implements Panel {
  readonly title = "Replay";
  readonly element = h("div", { className: "stack" });
  private shown?: Trace;
  private player?: Player;
  private hidden = false;

  constructor(private readonly bench: Workbench) {}

  show(): void {
    const { session } = this.bench;
    const trace = session.analysis?.trace;
    if (trace && trace === this.shown) {
      if (this.hidden) this.player?.redraw();
      this.hidden = false;
      return;
    }
    this.player?.pause();
    [this.shown, this.hidden] = [trace, false];
    if (trace) {
      this.replay(trace);
    } else {
      fill(this.element, withoutAnalysis(session));
      session.requestTrace();
    }
  }

  hide(): void {
    this.player?.pause();
    this.hidden = true;
  }

  private replay(trace: Trace): void {
    const { editor } = this.bench;
    const steps = readSteps(trace);
    const nodes = new Map(trace.graph.nodes.map((node) => [node.id, node]));
    const [drawing, event] = [new Drawing(), h("div", { className: "bar event" })];
    const folded = new FoldedTrace(trace.verbose, (line) => player.jump(line));
    let [state, applied] = [new SolverState(trace.solver), 0];
    const player = new Player(steps.length - 1, (position) => {
      const step = steps[position];
      if (!step) return;
      if (applied > position + 1) [state, applied] = [new SolverState(trace.solver), 0];
      for (const each of steps.slice(applied, position + 1)) state.apply(each);
      applied = position + 1;
      fill(event, h("div", { title: tell(step) }, tell(step)), stack(state));
      paint(drawing, state, step);
      folded.select(position);
      editor.light(nodes.get(step.subject)?.line);
    });
    player.addStops("Next ∇", "Go to the next widening or narrowing", steps.flatMap(({ warrows }, i) => (warrows ? [i] : [])));
    const obstacle = tooLarge(trace.graph);
    fill(this.element, player.element, event,
      trace.truncated && note("The solve is long: this is its beginning. ", h("code", {}, "bicorn analyze --trace"), " prints all of it."),
      h("div", { className: "split" }, obstacle || drawing.element, folded.element),
      replayLegend(trace));
    this.player = player;
    player.jump(0);
    if (obstacle) return;
    void drawing.draw(trace.graph, (node) => editor.moveTo(node)).then(() => {
      if (this.shown === trace && !this.hidden) player.redraw();
    });
  }
}

function stack({ stack: queries, solver, destabilised }: SolverState): HTMLElement {
  if (solver === worklist) return h("div", { className: "queries" }, h("small", {}, "Worklist "), h("code", {}, [...destabilised].slice(0, maxStack).join(", "), destabilised.size > maxStack && ", …"));
  const hidden = queries.length - maxStack;
  return h("div", { className: "queries" }, h("small", {}, "Query stack "),
    h("code", {}, hidden > 0 && `${hidden} more › `, queries.slice(-maxStack).join(" › ")));
}

function paint(drawing: Drawing, state: SolverState, { subject, other }: Step): void {
  const called = new Set(state.stack);
  for (const shape of drawing.shapes) {
    const { id } = shape.node;
    const standing = state.destabilised.has(id) ? "destabilised" : called.has(id) ? "called" : state.stable.has(id) && "stable";
    const classes = [standing, !state.seen.has(id) && "unseen", id === other && "target", id === subject && "current"];
    shape.write(state.values.get(id) ?? "⊥", classes, state.wideningPoints.has(id) ? "∇" : "");
  }
  drawing.reveal(drawing.shapes.filter(({ node }) => node.id === subject));
}
