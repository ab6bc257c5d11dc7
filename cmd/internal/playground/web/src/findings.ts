import { badge, h, note, plural, type Child } from "./dom";
import type { Pos } from "./protocol";
import type { Session } from "./session";

/** The list under the editor: the error, or each verdict and diagnostic. */
export function findingList(session: Session, go: (pos: Pos) => void): Child {
  const row = (pos: Pos, label: string, text: Child, aside = ""): HTMLElement =>
    h("button", { type: "button", className: "finding", onclick: () => go(pos) },
      h("span", { className: "where" }, pos.line > 0 && `${pos.line}:${pos.column}`),
      badge(label),
      text,
      h("small", {}, aside));
  const { error, findings, diagnostics } = session;
  const routine = findings.filter((f) => f.routine).length;
  return [
    error && row(error, "ERROR", h("span", {}, error.message)),
    findings.filter((f) => !f.routine).map((f) => row(f, f.verdict, h("code", {}, f.condition), [f.engine, f.certified && "certified"].filter(Boolean).join(", "))),
    diagnostics.map((d) => row(d, d.severity.toUpperCase(), h("span", {}, d.message))),
    routine > 0 && note(`Not listed: ${plural(routine, "proved check")} of operations. Click a line to see its own.`),
    !error && !session.busy && findings.length === 0 && note(session.analysis?.threads && !session.verification ? "Threads need bicorn serve." : "The program has no checks."),
  ];
}

/** The outcome in a few words. */
export function summary(session: Session): Child {
  const { analysis, verification, findings } = session;
  if (session.busy) return h("span", { className: "working" }, analysis ? "Checking" : "Analysing");
  if (analysis?.error && !verification?.result) return badge("ERROR");
  const counts = new Map<string, number>();
  for (const { verdict } of findings) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  const tally = [...counts].map(([verdict, count]) => `${count} ${verdict.toLowerCase()}`).join(", ");
  return [
    verification?.result ? badge(verification.result.toUpperCase()) : "Native analysis only: ",
    tally || plural(0, "check"),
  ];
}
