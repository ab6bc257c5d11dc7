// What the page exchanges with Bicorn. The Go side is ../../native and ../../verify.go.

export type Language = "vimp" | "c";

/** A program, and the settings that the user chose, by the names of their flags. */
export interface Program {
  source: string;
  language: Language;
  settings: Record<string, string>;
}

export interface Pos {
  line: number;
  column: number;
}

/** Why there is no result. Line 0 means that no place in the program is at fault. */
export interface Failure extends Pos {
  message: string;
  /** The other syntax errors. */
  further?: Failure[];
}

export interface Setting {
  name: string;
  help: string;
  value: string;
  choices?: string[];
  kind: "one" | "many" | "number" | "switch" | "text";
  group: string;
}

export interface Finding extends Pos {
  condition: string;
  verdict: string;
  engine?: string;
  certified?: boolean;
  /** One of the many checks of operations that hold. The list only counts them. */
  routine?: boolean;
  /** Sentences on the reason or the evidence. */
  notes?: string[];
  run?: Run;
}

export interface Diagnostic extends Pos {
  severity: "info" | "warning" | "error";
  message: string;
  /** A run in which a divisor is zero. */
  run?: Run;
}

export interface Cluster {
  procedure: string;
  context: string;
}

export interface GraphNode extends Pos {
  /** In a trace's graph, the unknown's name as the verbose trace prints it. */
  id: string;
  /** In a trace's graph, the unknown as JSON Lines give it. */
  unknown?: object;
  cluster: number;
  point: string;
  statement?: boolean;
  /** The verdict on its checks in lower case, or "unreachable". */
  status?: string;
  state: string;
}

export interface GraphEdge {
  from: string;
  to: string;
  label: string;
  /** Whether it is no step within a procedure. */
  across?: boolean;
}

export interface Graph {
  clusters: Cluster[];
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** The number of nodes, if they were too many to send. */
  omitted?: number;
}

export interface Trace {
  jsonl: string;
  /** Line i tells step i. */
  verbose: string;
  /** The unknowns that the solver met, abandoned ones too, and how they depend on each other. */
  graph: Graph;
  truncated?: boolean;
  solver: string;
  /** The steps, from 1, at which a value becomes smaller. */
  descents: number[];
}

export interface Analysis {
  error?: Failure;
  settings: Setting[];
  properties: string[];
  /** Those of them on which only the full check has anything to say. */
  skipped?: string[];
  /** Only the full check applies. */
  threads?: boolean;
  checks?: Finding[];
  diagnostics?: Diagnostic[];
  values?: { line: number; text: string }[];
  graph?: Graph;
  trace?: Trace;
}

export interface Value {
  name: string;
  value: string;
}

/** A step of a run, and the values before it. */
export interface RunStep extends Pos {
  number: number;
  text: string;
  stack: string[];
  depth: number;
  values: Value[];
  /** The cells that the run has set and that are still alive. */
  memory?: Value[];
}

export interface Run {
  initial: Value[];
  /** The first inputs, each with the place that takes it. */
  reads: (Pos & Value)[];
  /** A long run lacks its middle. */
  steps: RunStep[];
  /** A step has the values that it reads or sets, and not the state before it. */
  effects?: boolean;
}

export interface Fact extends Pos {
  text: string;
  kind: string;
  engine?: string;
  callee?: string;
  cases?: Fact[][];
}

export interface Path {
  facts: Fact[];
  infeasible?: boolean;
}

export interface Sequent {
  claim: string;
  status: "valid" | "invalid" | "unknown";
  needed: number[];
  state?: Value[];
  smt: string;
}

export interface Obligation extends Pos {
  condition: string;
  sequents: Sequent[];
}

export interface Point extends Pos {
  procedure: string;
  /** Set where a loop hint must hold. */
  when?: string;
  paths: Path[];
  checks?: Obligation[];
}

export interface Verification {
  error?: Failure;
  result?: string;
  checks?: Finding[];
  diagnostics?: Diagnostic[];
  points?: Point[];
  clauses?: string;
  certificate?: string;
}

/** What the binary put into the page. */
export interface Boot {
  served?: boolean;
  /** Without a language, only its settings count. */
  start: Omit<Program, "language"> & { language: Language | ""; name?: string; line?: number };
  analysis?: Analysis;
  verification?: Verification;
}
