import { badge, button, fill, h, note, type Child } from "../dom";
import type { Fact, Finding, Graph, Obligation, Path, Point, Pos, Sequent } from "../protocol";
import { stateParts } from "../state";
import { withoutAnalysis, withoutVerification, type Panel, type Workbench } from "./panel";

/** The items of the first line, from `line` on, that has any. */
function fromLine<Item extends Pos>(items: Item[], line: number): Item[] {
  const nearest = items.reduce((best, item) => (item.line >= line ? Math.min(best, item.line) : best), Infinity);
  return items.filter((item) => item.line === nearest).sort((a, b) => a.column - b.column);
}

/** Sets the places in names such as y@4:3 as subscripts. */
function formula(text: string): HTMLElement {
  return h("code", {}, text.split(/(@(?:\d+:\d+|entry))/).map((part, i) => (i % 2 ? h("sub", {}, part) : part)));
}

/** A point, with one of its checks if it has any. */
interface Claim {
  point: Point;
  check?: Obligation;
}

/** The state in each context, the facts and the sequents at the cursor's line. */
export class LinePanel implements Panel {
  readonly title = "Line";
  readonly element = h("div", { className: "scroll", tabIndex: 0 });

  constructor(private readonly bench: Workbench) {}

  show(): void {
    const { session, editor } = this.bench;
    const { analysis, verification } = session;
    const points = verification?.points;
    const statements = fromLine(analysis?.graph?.nodes.filter((node) => node.statement) ?? [], editor.line);
    const line = Math.min(statements[0]?.line ?? Infinity, fromLine(points ?? [], editor.line)[0]?.line ?? Infinity);
    const here = <Item extends Pos>(items: Item[]): Item[] => items.filter((item) => item.line === line);
    if (!analysis?.graph && !points) {
      fill(this.element, fromLine(session.findings, editor.line).map((finding) => this.verdict(finding)), withoutAnalysis(session));
    } else if (line === Infinity) {
      fill(this.element, fromLine(session.findings, editor.line).map((finding) => this.verdict(finding)), note("No statement follows. Put the cursor on a line of the program."));
    } else {
      fill(this.element,
        h("h2", {}, `Before line ${line}`),
        session.findings.filter((finding) => editor.line <= finding.line && finding.line <= line).map((finding) => this.verdict(finding)),
        analysis?.graph && states(analysis.graph, here(statements)),
        points ? this.points(here(points), line) : [h("h3", {}, "Facts"), withoutVerification(session, "Facts and sequents")]);
    }
  }

  private verdict(finding: Finding): Child {
    const { verdict, condition, engine, certified, notes = [], run } = finding;
    return h("div", { className: `verdict ${verdict.toLowerCase()}` },
      h("div", { className: "bar" },
        badge(verdict),
        h("code", {}, condition),
        h("small", { className: "grow" }, engine && `by ${engine}`, certified && ", evidence checked"),
        run && button("Step through the run", () => this.bench.showRun(finding))),
      notes.map((text) => note(text)));
  }

  private points(points: Point[], line: number): Child {
    if (points.length === 0) {
      return note("There are too many facts to send for every line. Run ", h("code", {}, `bicorn explain FILE:${line}`), ".");
    }
    // The points of a line share most of their facts, so only one list of them is open: that of the gravest check, or else the first.
    const gravity = ({ check }: Claim): number => (check ? 1 + Number(check.sequents.some(({ status }) => status !== "valid")) : 0);
    const claims = points.flatMap((point): Claim[] => point.checks?.map((check) => ({ point, check })) ?? [{ point }]);
    const checked = claims.filter(({ check }) => check).sort((a, b) => gravity(b) - gravity(a));
    return (checked.length > 0 ? checked : claims).map(({ point: { paths, column, when }, check }, i) => {
      const title = check ? ["Sequent for ", h("code", {}, check.condition), when && `, ${when}`] : ["Facts", claims.length > 1 && ` at ${line}:${column}`];
      const body = paths.length === 0
        ? note("No path leads here.")
        : paths.map((path, k) => this.path(path, paths.length > 1 ? `Path ${k + 1} of ${paths.length}` : "", check?.sequents[k]));
      return i === 0 ? [h("h3", {}, title), body] : h("details", { className: "further" }, h("summary", {}, h("h3", {}, title)), body);
    });
  }

  private path({ facts, infeasible }: Path, title: string, sequent?: Sequent): HTMLElement {
    const caption = [title, infeasible && "no run takes this path"].filter(Boolean).join(": ");
    return h("section", { className: `sequent ${sequent?.status ?? ""}` },
      caption && h("header", {}, caption),
      facts.length === 0 && note("Nothing is known."),
      once(facts, sequent?.needed ?? []).map(([fact, needed]) => this.fact(fact, needed)),
      sequent && conclusion(sequent));
  }

  private fact(fact: Fact, needed = false): HTMLElement {
    const { text, kind, engine, callee, cases, line, column } = fact;
    const why = h("small", {},
      callee ? `${kind} of ${callee}` : kind,
      engine && h("span", { className: "engine" }, engine),
      line > 0 && h("button", { type: "button", className: "where", onclick: () => this.bench.editor.moveTo(fact) }, `${line}:${column}`));
    return h("div", { className: needed ? "fact needed" : "fact", title: needed ? "The proof needs this fact" : "" },
      cases ? h("em", {}, "one of") : formula(text),
      why,
      cases?.map((facts) => h("div", { className: "case" }, facts.map((inner) => this.fact(inner)))));
  }
}

/** Each fact that reads like no earlier one, and whether the proof needs it or one like it. */
function once(facts: Fact[], needed: number[]): [Fact, boolean][] {
  const kept = new Map<string | Fact, [Fact, boolean]>();
  for (const [i, fact] of facts.entries()) {
    const key = fact.cases ? fact : fact.text;
    if (!kept.has(key) || needed.includes(i)) kept.set(key, [fact, needed.includes(i)]);
  }
  return [...kept.values()];
}

function conclusion({ claim, status, needed, state, smt }: Sequent): Child {
  const outcome = {
    valid: needed.length > 0 ? "valid, by the marked facts" : "valid",
    invalid: "does not follow",
    unknown: "undecided",
  }[status];
  return [
    h("div", { className: "claim" }, formula(`⊢ ${claim}`), h("small", {}, outcome)),
    state && h("div", { className: "witness" },
      h("small", {}, "A state that the facts allow and the claim forbids"),
      state.map(({ name, value }) => formula(`${name} = ${value}`))),
    h("details", {}, h("summary", {}, "The query as sent to Z3"), h("pre", {}, smt)),
  ];
}

function states({ clusters, omitted }: Graph, nodes: Graph["nodes"]): Child {
  const rows = nodes.filter(({ point }) => point === nodes[0]?.point).map(({ cluster, state }) =>
    h("tr", {},
      h("th", { scope: "row" }, clusters[cluster]?.procedure, " ", h("small", {}, clusters[cluster]?.context)),
      h("td", {}, state === "" ? h("em", {}, "not reached") : stateParts(state).map((part) => h("code", { className: "chip" }, part)))));
  return [
    h("h3", {}, "State in each context"),
    rows.length > 0 ? h("table", { className: "states" }, rows) : note(omitted ? "The program has too many states to send them all." : "No context reaches this line."),
  ];
}
