import { fill, h, note } from "../dom";
import { Drawing, maxNodes } from "../drawing";
import { key, legend } from "../legend";
import type { Graph } from "../protocol";
import { withoutAnalysis, type Panel, type Workbench } from "./panel";

export function tooLarge({ nodes, omitted }: Graph): HTMLElement | false {
  return (omitted !== undefined || nodes.length > maxNodes) &&
    note(`The graph, of ${omitted ?? nodes.length} nodes, is too large to draw here. Use `, h("code", {}, "bicorn analyze --dot"), ".");
}

function graphLegend(): HTMLElement {
  return legend(
    key("proved", "proved"), key("refuted", "false"), key("unknown", "open in the native analysis"), key("unreachable", "not reached"),
    key("current", "the cursor's line"), key("across", "call or return"));
}

/** The solved graph. The cursor's line lights its nodes, and a click on a node moves the cursor. */
export class GraphPanel implements Panel {
  readonly title = "Graph";
  readonly element = h("div", { className: "stack" });
  private readonly drawing = new Drawing();
  private shown?: Graph;
  /** The line whose nodes were last brought into view. While the cursor stays there, the view is the user's. */
  private revealed = 0;

  constructor(private readonly bench: Workbench) {}

  show(): void {
    const { session, editor } = this.bench;
    const graph = session.analysis?.graph;
    if (graph && graph === this.shown) {
      this.paint();
      return;
    }
    this.shown = graph;
    const obstacle = graph ? tooLarge(graph) : withoutAnalysis(session);
    if (obstacle) fill(this.element, obstacle);
    else if (!this.drawing.element.isConnected) fill(this.element, this.drawing.element, graphLegend());
    if (!graph || obstacle) return;
    void this.drawing.draw(graph, (node) => {
      this.revealed = node.line;
      editor.moveTo(node);
    }).then(() => {
      this.revealed = 0;
      this.paint();
    });
  }

  private paint(): void {
    const { shapes } = this.drawing;
    const { line } = this.bench.editor;
    const selected = shapes.filter(({ node }) => node.line === line);
    for (const shape of shapes) {
      const { state, status } = shape.node;
      shape.write(state, [status, selected.includes(shape) && "current"]);
    }
    if (this.revealed !== line) this.drawing.reveal(selected);
    this.revealed = line;
  }
}
