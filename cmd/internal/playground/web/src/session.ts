import type { Backend } from "./backend";
import { isSame } from "./drafts";
import type { Analysis, Diagnostic, Failure, Finding, Program, Verification } from "./protocol";

/** How long typing must pause before each stage starts, in milliseconds. */
const analysisDelay = 150;
const verificationDelay = 250;

function failure(error: unknown): Failure {
  return { line: 0, column: 0, message: error instanceof Error ? error.message : String(error) };
}

async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** A result that is part of the page. */
export interface Saved {
  program: Program;
  analysis: Analysis;
  verification?: Verification;
}

/** The program and what is known of it. A result is dropped as soon as the program changes. */
export class Session {
  analysis?: Analysis;
  verification?: Verification;
  busy = false;
  onChange = (): void => undefined;
  private work = new AbortController();
  private tracing?: Analysis;

  constructor(
    private readonly backend: Backend,
    public program: Program,
    private readonly saved?: Saved,
  ) {}

  get canVerify(): boolean {
    return this.backend.verify !== undefined;
  }

  get error(): Failure | undefined {
    return this.analysis?.error ?? this.verification?.error;
  }

  get errors(): Failure[] {
    return this.error ? [this.error, ...(this.error.further ?? [])] : [];
  }

  /** The verdicts of the full check once they are in, and until then the native ones. */
  get findings(): Finding[] {
    return this.verification?.checks ?? this.analysis?.checks ?? [];
  }

  get diagnostics(): Diagnostic[] {
    return this.verification?.diagnostics ?? this.analysis?.diagnostics ?? [];
  }

  /** Starts on a program, and abandons the work on the last. */
  solve(program: Program): void {
    this.work.abort();
    const { signal } = (this.work = new AbortController());
    const known = this.saved && isSame(program, this.saved.program) ? this.saved : undefined;
    [this.program, this.analysis, this.verification, this.busy, this.tracing] = [program, known?.analysis, known?.verification, !known, undefined];
    this.onChange();
    if (known) return;
    void this.stages(signal)
      .catch((error: unknown) => {
        if (signal.aborted) return;
        if (this.analysis) this.verification = { error: failure(error) };
        else this.analysis = { settings: [], properties: [], error: failure(error) };
      })
      .then(() => {
        if (signal.aborted) return;
        this.busy = false;
        this.onChange();
      });
  }

  private async stages(signal: AbortSignal): Promise<void> {
    await pause(analysisDelay, signal);
    const analysis = await this.backend.analyze(this.program, false, signal);
    signal.throwIfAborted();
    this.analysis = analysis;
    if (analysis.error?.line || !this.backend.verify) return;
    this.onChange();
    await pause(verificationDelay, signal);
    const verification = await this.backend.verify(this.program, signal);
    signal.throwIfAborted();
    this.verification = verification;
  }

  /** Adds the solver's trace to the analysis. Only the replay needs it, and it is large. */
  requestTrace(): void {
    const { analysis } = this;
    const { signal } = this.work;
    if (!analysis || analysis.error || analysis.threads || analysis.trace || this.tracing === analysis) return;
    this.tracing = analysis;
    void this.backend
      .analyze(this.program, true, signal)
      .catch((error: unknown) => ({ ...analysis, error: failure(error) }))
      .then((traced) => {
        if (signal.aborted) return;
        this.analysis = traced.trace ? { ...analysis, trace: traced.trace } : traced;
        this.onChange();
      });
  }
}
