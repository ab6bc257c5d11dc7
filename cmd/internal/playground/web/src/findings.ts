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
  const { errors, findings, diagnostics, analysis } = session;
  const skipped = session.canVerify || session.verification ? [] : (analysis?.skipped ?? []);
  const routine = findings.filter((f) => f.routine).length;
  return [
    errors.map((error) => row(error, "ERROR", h("span", {}, error.message))),
    findings.filter((f) => !f.routine).map((f) => row(f, f.verdict, h("code", {}, f.condition), [f.engine, f.certified && "certified"].filter(Boolean).join(", "))),
    diagnostics.map((d) => row(d, d.severity.toUpperCase(), h("span", {}, d.message))),
    routine > 0 && note(`Not listed: ${plural(routine, "proved check")} of operations. Click a line to see its own.`),
    errors.length === 0 && skipped.length > 0 &&
      note(`Not checked: ${skipped.join(", ")}. A page without Z3 cannot decide that${analysis?.threads ? " for threads" : ""}. Run `, h("code", {}, "bicorn serve"), "."),
    errors.length === 0 && skipped.length === 0 && !session.busy && findings.length === 0 &&
      note(`The program has nothing to check for ${analysis?.properties.join(", ") ?? ""}. Add a check, or choose another property in Settings.`),
  ];
}

/** The outcome in a few words, with the properties that it is about. */
export function summary(session: Session): Child {
  const { analysis, verification, findings } = session;
  if (session.busy || !analysis) return h("span", { className: "working" }, analysis ? "Checking" : "Analysing");
  const result = verification?.result;
  if (analysis.error && !result) return badge("ERROR");
  const skipped = result ? [] : (analysis.skipped ?? []);
  const checked = analysis.properties.filter((name) => !skipped.includes(name));
  const counts = new Map<string, number>();
  for (const { verdict } of findings) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  const tally = [...counts].map(([verdict, count]) => `${count} ${verdict.toLowerCase()}`).join(", ");
  const isVacuous = findings.length === 0 && (!result || result === "safe");
  const word = isVacuous ? "NOTHING TO CHECK" : (result?.toUpperCase() ?? "NATIVE ANALYSIS ONLY");
  const about = (verdict: string, names: string[], remark = ""): Child =>
    names.length > 0 && h("span", {}, badge(verdict), " ", h("code", {}, names.join(", ")), remark && `: ${remark}`);
  return [about(word, checked, tally), about("NOT CHECKED", skipped)];
}
