import { fill, h, note, plural, reveal, type Child } from "../dom";
import { Player } from "../player";
import type { Diagnostic, Finding, Pos, Run, RunStep, Value } from "../protocol";
import { withoutVerification, type Panel, type Workbench } from "./panel";

/** A stepper through a counterexample. */
export class RunPanel implements Panel {
  readonly title = "Counterexample";
  readonly needsServer = true;
  readonly element = h("div", { className: "stack" });
  chosen?: Finding | Diagnostic;
  private shown?: Finding | Diagnostic;
  private player?: Player;
  private hidden = false;

  constructor(private readonly bench: Workbench) {}

  show(): void {
    const { session } = this.bench;
    const violated = [...session.findings, ...session.diagnostics].filter(({ run }) => run?.steps.length);
    const finding = violated.find((one) => one === this.chosen) ?? violated[0];
    if (finding && finding === this.shown) {
      if (this.hidden) this.player?.redraw();
      this.hidden = false;
      return;
    }
    this.player?.pause();
    [this.shown, this.hidden] = [finding, false];
    if (!finding?.run) {
      fill(this.element, session.verification?.result ? note("No counterexample: no run was found to violate a check.") : withoutVerification(session, "Counterexamples"));
      return;
    }
    const options = violated.map((one) => h("option", { selected: one === finding }, `${one.line}:${one.column}  ${"message" in one ? one.message : one.condition}`));
    const chooser: HTMLSelectElement = h("select", {
      ariaLabel: "Violated check",
      onchange: () => {
        this.chosen = violated[chooser.selectedIndex];
        this.show();
        this.element.querySelector("select")?.focus();
      },
    }, options);
    this.stepper(finding.run, h("div", { className: "bar run-heading" }, chooser, choices(finding.run, (pos) => this.bench.editor.moveTo(pos))));
  }

  hide(): void {
    this.player?.pause();
    this.hidden = true;
  }

  private stepper({ steps, effects = false }: Run, heading: HTMLElement): void {
    const [frame, state] = [h("div", { className: "steps" }), h("div", { className: "scroll" })];
    const rows = steps.map((step, i) =>
      h("button", { type: "button", className: "step", tabIndex: -1, onclick: () => player.jump(i) },
        h("span", { className: "where" }, `${step.line}:${step.column}`),
        h("code", {}, "  ".repeat(Math.min(step.depth, 8)), step.text)));
    const player = new Player(steps.length - 1, (position) => {
      const step = steps[position];
      rows.forEach((row, i) => row.classList.toggle("current", i === position));
      reveal(frame, rows[position]);
      fill(state, step && values(step, effects, effects ? undefined : steps[position - 1]));
      this.bench.editor.light(step?.line);
    });
    const list = rows.map((row, i) => {
      const skipped = (steps[i]?.number ?? 0) - (steps[i - 1]?.number ?? 0) - 1;
      return [skipped > 0 && note(`… ${plural(skipped, "step")} not shown …`), row];
    });
    fill(frame, list);
    fill(this.element, heading, player.element, h("div", { className: "split" }, frame, state));
    this.player = player;
    player.jump(0);
  }
}

function choices({ initial, reads }: Run, go: (pos: Pos) => void): Child {
  const chips = (label: string, all: HTMLElement[]): Child => all.length > 0 && h("span", {}, h("small", {}, `${label} `), all);
  return [
    chips("starts with", initial.map(({ name, value }) => h("code", { className: "chip" }, `${name} = ${value}`))),
    chips("inputs", reads.map((read) =>
      h("button", { type: "button", className: "chip", onclick: () => go(read) }, h("small", {}, `line ${read.line}: `), h("code", {}, read.name, read.value && ` = ${read.value}`)))),
  ];
}

/** A table of values, in which those stand out that differ from `earlier`. */
function table(values: Value[], earlier?: Value[]): HTMLElement {
  const before = new Map(earlier?.map(({ name, value }) => [name, value]));
  return h("table", { className: "states values" }, values.map(({ name, value }) =>
    h("tr", { className: earlier && before.get(name) !== value ? "changed" : "" },
      h("th", { scope: "row" }, h("code", {}, name)),
      h("td", {}, h("code", {}, value)))));
}

function values(step: RunStep, effects: boolean, previous?: RunStep): Child {
  return [
    h("h3", {}, effects ? "Values that this step reads or sets" : "Values before this step"),
    step.values.length > 0 ? table(step.values, previous?.values) : note("None."),
    step.memory && [h("h3", {}, "Memory that the run has set"), table(step.memory, previous && (previous.memory ?? []))],
    h("h3", {}, effects ? "Made by" : "Calls"),
    h("code", {}, step.depth >= step.stack.length && "… › ", step.stack.join(" › ")),
  ];
}
