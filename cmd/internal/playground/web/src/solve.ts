// The solver's state at each step, rebuilt from its JSON Lines trace.

import type { Trace } from "./protocol";

/** The solver that has no queries: it takes one unknown at a time from a list. */
export const worklist = "worklist";

interface Line {
  step?: number;
  event: string;
  unknown?: object;
  current?: object;
  target?: object;
  reader?: object;
  call?: object;
  value?: string;
  entry?: string;
  old?: string;
  new?: string;
  wpoint?: boolean;
}

/** An event, with its unknowns by their names in the graph. */
export interface Step {
  event: string;
  /** The unknown that the solver works on. */
  subject: string;
  /** The one that it reads, writes or is read by. */
  other: string;
  old: string;
  value: string;
  /** For an iteration, whether the subject is a widening point. */
  widens: boolean;
  /** Set if the step is an update by one of these operators. */
  warrows?: "widens" | "narrows";
}

/** The steps of a trace. The last says that the solve is finished, or that the trace is cut. */
export function readSteps({ jsonl, graph, truncated, descents }: Trace): Step[] {
  const names = new Map(graph.nodes.map(({ unknown, id }) => [JSON.stringify(unknown), id]));
  const name = (unknown?: object): string => names.get(JSON.stringify(unknown)) ?? "";
  const lines = jsonl.split("\n").filter(Boolean).map((line) => JSON.parse(line) as Line).filter(({ step, event }) => step !== undefined || event === "end");
  const descends = new Set(descents);
  return lines.map((line, i) => ({
    event: line.event === "end" && truncated ? "cut" : line.event,
    subject: name(line.unknown ?? line.current ?? line.call),
    other: name(line.target ?? line.reader),
    old: line.old ?? "",
    value: line.new ?? line.value ?? line.entry ?? "",
    widens: line.wpoint ?? false,
    ...(line.event === "update_local" && lines[i - 1]?.event === "widen" && line.old !== "⊥" && { warrows: descends.has(i + 1) ? "narrows" : "widens" }),
  }));
}

export class SolverState {
  readonly values = new Map<string, string>();
  readonly seen = new Set<string>();
  readonly stable = new Set<string>();
  readonly destabilised = new Set<string>();
  readonly wideningPoints = new Set<string>();
  /** The queries in progress, outermost first. */
  stack: string[] = [];

  constructor(readonly solver: string) {}

  apply(step: Step): void {
    if (this.solver === worklist) this.applyToList(step);
    else this.applyToStack(step);
    const { event, subject, other, value } = step;
    this.seen.add(subject).add(other);
    switch (event) {
      case "stable_add":
        this.stable.add(subject);
        this.destabilised.delete(subject);
        break;
      case "stable_remove":
        this.stable.delete(subject);
        this.destabilised.add(subject);
        break;
      case "wpoint_add":
        this.wideningPoints.add(subject);
        break;
      case "wpoint_remove":
        this.wideningPoints.delete(subject);
        break;
      case "update_local":
      case "update_global":
        this.values.set(subject, value);
        break;
      case "end":
        this.stack = [];
    }
  }

  private applyToStack({ event, subject, other }: Step): void {
    if (event === "start" || event === "resolve") this.stack = [subject];
    else if (event === "query_local") this.stack.push(other);
    else if (event === "value_local") this.stack.pop();
  }

  /** This solver announces less: an unknown joins the list when it is first met, and is stable once it is taken from there. */
  private applyToList({ event, subject, other, widens }: Step): void {
    const met = event === "start" ? subject : event === "value_local" && other;
    if (met && !this.stable.has(met)) this.destabilised.add(met);
    if (event !== "iterate") return;
    this.stack = [subject];
    this.stable.add(subject);
    this.destabilised.delete(subject);
    if (widens) this.wideningPoints.add(subject);
  }
}

/** What a step does, in a sentence. */
export function tell({ event, subject, other, old, value, warrows }: Step): string {
  const sentences: Record<string, string> = {
    start: `The solver takes up ${subject}`,
    resolve: `The solver takes up ${subject} again`,
    solve: `Solving ${subject}`,
    iterate: `Iterating on ${subject}`,
    eq: `Evaluating the equation of ${subject}`,
    stable_add: `${subject} counts as stable`,
    stable_remove: `${subject} is no longer stable`,
    widen: `${subject} is a widening point: it widens or narrows`,
    still_unstable: `${subject} is still unstable`,
    wpoint_add: `A query met ${subject} again: it becomes a widening point`,
    wpoint_remove: `${subject} stops being a widening point`,
    destabilize: `Destabilising what read ${subject}`,
    add_infl: `${other} now depends on ${subject}`,
    query_local: `${subject} asks for ${other}`,
    value_local: `${other} answers ${value}`,
    query_global: `${subject} reads ${other}: ${value}`,
    side: `${subject} contributes to ${other}: ${value}`,
    answer: `The equation of ${subject} gives ${value}`,
    end: "The solve is finished",
    cut: "The trace is cut here. The solve goes on, and these values are not its result",
    route: `The call at ${subject} enters with ${value}`,
  };
  return sentences[event] ?? `${subject} ${warrows ?? "changes"} from ${old} to ${value}`;
}
