// Lays a graph out with Graphviz. The nodes' text is written afterwards, so that a replay can change it.

import { instance, type Graph as Layout } from "@viz-js/viz";
import { button, clip, h, isWithin, reveal } from "./dom";
import type { Graph, GraphNode } from "./protocol";
import { stateParts } from "./state";

/** Graphviz needs seconds beyond this many nodes. */
export const maxNodes = 600;

const [maxLines, maxColumns] = [5, 40];
const [fontSize, lineHeight, columnWidth, padding] = [11, 14, 6.7, 7];
const pointsPerInch = 72;

/** Graphviz reads backslashes and entities in a label. */
function label(text: string): string {
  return clip(text, maxColumns).replaceAll("\\", "\\\\").replaceAll("&", "&amp;");
}

/** Fills lines of a node with the parts of a state. */
function pack(state: string, columns = maxColumns): string[] {
  const lines: string[] = [];
  for (const part of stateParts(state)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + part.length + 1 <= columns) lines[lines.length - 1] = `${last} ${part}`;
    else lines.push(part);
  }
  return lines;
}

interface Box {
  columns: number;
  lines: number;
}

function box({ point, state }: GraphNode): Box {
  const lines = pack(state);
  return {
    columns: Math.min(Math.max(point.length + 3, ...lines.map((line) => line.length)), maxColumns),
    lines: Math.min(lines.length, maxLines),
  };
}

function layout({ clusters, nodes, edges }: Graph): Layout {
  const index = new Map(nodes.map(({ id }, i) => [id, `n${i}`]));
  const font = { fontname: "Courier", fontsize: fontSize };
  return {
    graphAttributes: { ...font, bgcolor: "transparent", ranksep: 0.2, nodesep: 0.3, pad: 0.2, labeljust: "l" },
    nodeAttributes: { shape: "box", style: "rounded", fixedsize: true },
    edgeAttributes: { ...font, arrowsize: 0.6 },
    nodes: nodes.map((node, i) => {
      const { columns, lines } = box(node);
      const [width, height] = [columns * columnWidth + 2 * padding, (lines + 1) * lineHeight + padding];
      return { name: `n${i}`, attributes: { id: `node-${i}`, width: width / pointsPerInch, height: height / pointsPerInch } };
    }),
    edges: edges.map(({ from, to, label: text, across = false }) => ({
      tail: index.get(from) ?? "",
      head: index.get(to) ?? "",
      attributes: { label: ` ${label(text)} `, class: across ? "across" : "within", weight: across ? 1 : 8 },
    })),
    subgraphs: clusters.map(({ procedure, context }, i) => ({
      name: `cluster_${i}`,
      graphAttributes: { label: label(`${procedure} ${context}`), style: "rounded" },
      nodes: nodes.filter(({ cluster }) => cluster === i).map(({ id }) => ({ name: index.get(id) ?? "" })),
    })),
  };
}

function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, text: string, attributes: Record<string, string | number> = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

/** A node on the screen. */
export class Shape {
  private readonly labels = svg("g", "");
  private readonly room: Box;
  private readonly frame: DOMRect;
  private written = "";

  constructor(
    readonly node: GraphNode,
    readonly element: SVGGElement,
  ) {
    [this.room, this.frame] = [box(node), element.getBBox()];
    element.append(this.labels);
  }

  /** Shows a state, the classes that style the node, and a short tag in its corner. */
  write(state: string, classes: (string | false | undefined)[], tag = ""): void {
    this.element.setAttribute("class", ["node", ...classes].filter(Boolean).join(" "));
    const written = JSON.stringify([state, tag]);
    if (written === this.written) return;
    this.written = written;
    const { columns, lines } = this.room;
    const packed = pack(state, columns);
    const shown = packed.slice(0, lines).map((line, i) => clip(i === lines - 1 ? packed.slice(i).join(" ") : line, columns));
    const [x, y] = [this.frame.x + padding, this.frame.y + lineHeight];
    this.labels.replaceChildren(
      svg("title", [this.node.id, ...stateParts(state)].join("\n")),
      svg("text", clip(this.node.point, columns), { x, y, class: "point" }),
      svg("text", tag, { x: this.frame.x + this.frame.width - padding, y, class: "tag" }),
      ...shown.map((line, i) => svg("text", line, { x, y: y + (i + 1) * lineHeight })));
  }
}

let graphviz: ReturnType<typeof instance> | undefined;

/** A graph in a scrolling, zoomable frame. */
export class Drawing {
  private readonly canvas = h("div", { className: "canvas", tabIndex: 0, ariaLabel: "Graph" });
  readonly element = h("div", { className: "drawing" }, this.canvas,
    h("div", { className: "zoom" },
      button("−", () => this.zoom(this.scale / 1.25), "Zoom out"),
      button("+", () => this.zoom(this.scale * 1.25), "Zoom in"),
      button("Fit", () => this.zoom(this.fitting()), "Fit the width")));
  shapes: Shape[] = [];
  private picture?: SVGSVGElement;
  private scale = 1;
  /** Whether the user has chosen the scale, which the next graph then keeps. */
  private zoomed = false;

  /** The element must be on the screen by the time that Graphviz has loaded, so that nodes can be measured. */
  async draw(graph: Graph, click: (node: GraphNode) => void): Promise<void> {
    const picture = (await (graphviz ??= instance())).renderSVGElement(layout(graph));
    for (const own of picture.querySelectorAll("title, .node text")) own.remove();
    const { scrollLeft, scrollTop } = this.canvas;
    this.canvas.replaceChildren((this.picture = picture));
    this.shapes = graph.nodes.flatMap((node, i) => {
      const element = picture.querySelector<SVGGElement>(`#node-${i}`);
      element?.addEventListener("click", () => click(node));
      return element ? [new Shape(node, element)] : [];
    });
    if (this.zoomed) this.resize(this.scale);
    else this.resize(Math.max(this.fitting(), 0.65));
    this.canvas.scrollTo(scrollLeft, scrollTop);
  }

  /** Scrolls the first of some shapes into the middle, unless one of them can be seen. */
  reveal(shapes: Shape[]): void {
    if (!shapes.some(({ element }) => isWithin(this.canvas, element))) reveal(this.canvas, shapes[0]?.element);
  }

  /** The scale at which the graph fits the width. */
  private fitting(): number {
    return Math.min((this.canvas.clientWidth - 2) / (this.picture?.viewBox.baseVal.width ?? 1), 1.1);
  }

  /** Changes the scale around the middle of the frame. */
  private zoom(scale: number): void {
    if (!this.picture) return;
    const [frame, before] = [this.canvas.getBoundingClientRect(), this.picture.getBoundingClientRect()];
    const [x, y] = [frame.left + this.canvas.clientWidth / 2, frame.top + this.canvas.clientHeight / 2];
    this.resize(scale);
    this.zoomed = true;
    const after = this.picture.getBoundingClientRect();
    const growth = after.width / before.width;
    this.canvas.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  }

  private resize(scale: number): void {
    if (!this.picture) return;
    const { width, height } = this.picture.viewBox.baseVal;
    this.scale = Math.min(Math.max(scale, 0.05), 4);
    this.picture.setAttribute("width", String(width * this.scale));
    this.picture.setAttribute("height", String(height * this.scale));
  }
}
