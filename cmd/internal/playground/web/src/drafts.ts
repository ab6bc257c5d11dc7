import { examples } from "./examples";
import type { Program } from "./protocol";
import { keep, recall } from "./storage";

/** How many replaced programs are kept. */
const maxEarlier = 10;

export function isSame(a: Program, b: Program): boolean {
  const settings = (program: Program): string => JSON.stringify(Object.entries(program.settings).sort());
  return a.source === b.source && a.language === b.language && settings(a) === settings(b);
}

interface Draft {
  /** What the page had opened on. */
  start: Program;
  program: Program;
}

/** The user's work: the program in the editor, and those that others have replaced. */
export class Drafts {
  /** What the editor held when this page was left. */
  readonly resumed?: Program;
  /** The examples, under the flags of the command line. */
  readonly examples: [string, Program][];
  /** Stands in for the list of earlier programs where the browser keeps nothing. */
  private unstored: Program[] = [];

  constructor(
    private readonly start: Program,
    flags: Program["settings"],
  ) {
    this.examples = [...examples].map(([title, program]) => [title, { ...program, settings: { ...flags, ...program.settings } }]);
    const draft = recall("draft") as Draft | null;
    // The draft of another file, or of an older text of this one, must not hide the file.
    if (draft && isSame(draft.start, start)) this.resumed = draft.program;
    else if (draft && !isSame(draft.program, draft.start)) this.setAside(draft.program);
  }

  /** The latest first. */
  get earlier(): Program[] {
    return (recall("earlier", true) as Program[] | null) ?? this.unstored;
  }

  keep(program: Program): void {
    keep("draft", { start: this.start, program } satisfies Draft);
  }

  /** Keeps a program that is about to be replaced, and reports whether it is the user's own. */
  setAside(program: Program): boolean {
    if ([this.start, ...this.examples.map(([, example]) => example)].some((given) => isSame(given, program))) return false;
    this.unstored = [program, ...this.earlier.filter((other) => !isSame(other, program))].slice(0, maxEarlier);
    keep("earlier", this.unstored);
    return true;
  }
}
