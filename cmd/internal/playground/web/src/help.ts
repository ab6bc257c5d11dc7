import { badge, h, type Child } from "./dom";

function code(text: string): HTMLElement {
  return h("code", {}, text);
}

function terms(...rows: [Child, ...Child[]][]): HTMLElement {
  return h("dl", {}, rows.map(([term, ...meaning]) => [h("dt", {}, term), h("dd", {}, meaning)]));
}

/** The line that says what the page is. */
export function introduction(canVerify: boolean): HTMLElement {
  return h("p", { className: "introduction" },
    canVerify
      ? "Bicorn proves the checks of a C or VIMP program, or finds a run that breaks one. Edit the program, and the verdicts follow."
      : ["Bicorn proves the checks of a C or VIMP program as you edit it. This page has no Z3, so runs, sequents, termination, temporal formulas and threads need ", code("bicorn serve"), "."]);
}

export function help(): HTMLElement {
  return h("div", { className: "sheet help", popover: "auto", role: "dialog", ariaLabel: "Help", tabIndex: 0 },
    h("h3", {}, "Writing a program"),
    terms(
      ["C", "State a check with ", code("assert(x > 0)"), ". Take an input with ", code("__VERIFIER_nondet_int()"), ". The standard headers are there."],
      ["VIMP", "A small language of unbounded integers: ", code("fun main() { x = __voblint_nondet_int(); __voblint_check(x > 0); }")],
      ["Settings", "Choose what to verify with ", code("--property"), ". For C, ", code("no-ub"), " checks each access and operation, with no assertion needed."],
      ["Formulas", "A comment such as ", code('// ltl: G ("request" -> F "grant")'), " says what the globals do over time. So does the setting ", code("--ltl"), "."]),
    h("h3", {}, "Verdicts"),
    terms(
      [badge("PROVED"), "The check holds in every run."],
      [badge("DEAD"), "No run reaches it."],
      [badge("VIOLATED"), "A run breaks it. Step through that run under Counterexample."],
      [badge("REFUTED"), "It is false whenever it is reached, but no run to it was found."],
      [badge("UNKNOWN"), "It is open. Try a longer timeout or another analysis."]),
    h("h3", {}, "Panels"),
    terms(
      ["Line", "What is known at the cursor, and why a check there holds."],
      ["Graph", "The program's points, with the values that the native analysis allows at each."],
      ["Replay", "How that analysis arrived at them, step by step."],
      ["Clauses, Certificate", "The program for other solvers, and the proof for them to check."]),
    h("h3", {}, "Keys"),
    terms(
      ["Tab", "Goes to the next control, also from the editor."],
      ["Ctrl+], Ctrl+[", "Indent more or less."],
      ["←, →", "Change the panel, or move a slider by a step."],
      ["Escape", "Closes this."]),
    h("p", { className: "note" }, "The browser keeps your program. One that an example replaces is listed under Examples."));
}
