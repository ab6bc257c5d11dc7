import { h, reveal } from "./dom";

/** A line of the verbose trace, with the more indented lines that follow it. */
interface Row {
  number: number;
  text: string;
  indent: number;
  parent?: Row;
  children: Row[];
  label?: HTMLElement;
  /** Opens or closes its fold, once it is drawn. */
  fold?: (open: boolean) => void;
}

/** The verbose trace, folded by query. A fold is drawn when it first opens. */
export class FoldedTrace {
  readonly element = h("div", { className: "trace", tabIndex: 0, ariaLabel: "Verbose trace" });
  private readonly rows: Row[] = [];
  private path: Row[] = [];

  constructor(
    verbose: string,
    private readonly click: (line: number) => void,
  ) {
    const top: Row[] = [];
    for (const line of verbose.split("\n").filter(Boolean)) {
      const text = line.trimStart();
      const indent = line.length - text.length;
      let parent = this.rows.at(-1);
      while (parent && parent.indent >= indent) parent = parent.parent;
      const row: Row = { number: this.rows.length, text, indent, parent, children: [] };
      (parent?.children ?? top).push(row);
      this.rows.push(row);
    }
    this.drawAll(top, this.element);
  }

  /** Marks a line, opens the queries around it and closes those that it has left. */
  select(line: number): void {
    const path: Row[] = [];
    for (let row = this.rows[line]; row; row = row.parent) path.unshift(row);
    this.path.at(-1)?.label?.classList.remove("current");
    for (const [depth, row] of this.path.entries()) if (row !== path[depth]) row.fold?.(false);
    for (const row of path.slice(0, -1)) row.fold?.(true);
    this.path = path;
    path.at(-1)?.label?.classList.add("current");
    reveal(this.element, path.at(-1)?.label);
  }

  private drawAll(rows: Row[], into: HTMLElement): void {
    for (const row of rows) into.append(this.draw(row));
  }

  private draw(row: Row): HTMLElement {
    const [, system = "", message = row.text] = /^%%% (\w+:)(.*)$/.exec(row.text) ?? [];
    const content = [h("b", {}, system), message];
    if (row.children.length === 0) return (row.label = h("div", { className: "row", onclick: () => this.click(row.number) }, content));
    const inner = h("div");
    const complete = (): void => {
      if (details.open && !inner.hasChildNodes()) this.drawAll(row.children, inner);
    };
    row.label = h("summary", { className: "row", tabIndex: -1 }, content);
    const details = h("details", { ontoggle: complete }, row.label, inner);
    row.fold = (open) => {
      details.open = open;
      complete();
    };
    return details;
  }
}
