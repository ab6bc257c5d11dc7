// The playground: reads what the binary put into the page, and wires the parts together.

import { inBrowser, server } from "./backend";
import { button, fill, h } from "./dom";
import { Drafts } from "./drafts";
import { Editor } from "./editor";
import { firstExample } from "./examples";
import { findingList, summary } from "./findings";
import { help, introduction } from "./help";
import { languageOf } from "./language";
import { fromLink, toLink } from "./link";
import { certificate, clauses, ScriptPanel } from "./panels/clauses";
import { GraphPanel } from "./panels/graph";
import { LinePanel } from "./panels/line";
import type { Workbench } from "./panels/panel";
import { ReplayPanel } from "./panels/replay";
import { RunPanel } from "./panels/run";
import { Picker } from "./picker";
import type { Boot, Program } from "./protocol";
import { Session } from "./session";
import { SettingsForm } from "./settings";
import { Tabs } from "./tabs";
import { themeButton } from "./theme";

const embedded = (id: string): string => document.getElementById(id)?.textContent ?? "";
const boot = JSON.parse(embedded("boot")) as Boot;
const { source: text, language, settings: flags, name, line } = boot.start;
// The editor ends each line with a line feed.
const start = language ? { source: text.replace(/\r\n?/g, "\n"), language, settings: flags } : { ...firstExample, settings: flags };
const drafts = new Drafts(start, flags);
const saved = boot.analysis && { program: start, analysis: boot.analysis, verification: boot.verification };
const session = new Session(boot.served ? server : inBrowser(embedded("engine")), drafts.resumed ?? start, saved);

const source = h("div", { className: "source" });
const findings = h("div", { className: "findings", ariaLabel: "Findings", role: "region" });
const status = h("div", { className: "status", role: "status" });

/** Whether the cursor should go to the first check of a program that was just loaded. */
let fresh = true;

const editor = new Editor(source, session.program.source, {
  edit(text) {
    const { source: before, language } = session.program;
    if (text === before) return;
    fresh = false;
    // A choice of the user's stands for as long as the text looks the same.
    const guess = languageOf(text);
    change({ source: text, language: guess && guess !== languageOf(before) ? guess : language });
  },
  move: () => tabs.refresh(),
});

const settings = new SettingsForm(session.canVerify, {
  change(name, value) {
    const chosen = Object.entries({ ...session.program.settings, [name]: value });
    change({ settings: Object.fromEntries(chosen.filter(([, text]) => text !== "")) });
  },
  reset: () => change({ settings: {} }),
});

const bench: Workbench = {
  session,
  editor,
  showRun(finding) {
    runPanel.chosen = finding;
    tabs.open(runPanel, true);
  },
};
const [linePanel, runPanel] = [new LinePanel(bench), new RunPanel(bench)];
const panels = [linePanel, new GraphPanel(bench), new ReplayPanel(bench), runPanel, new ScriptPanel(bench, clauses), new ScriptPanel(bench, certificate)];
const tabs = new Tabs(panels, session.canVerify || boot.verification !== undefined, () => editor.light());
const picker = new Picker(drafts, session.program, name ? [saved ? "the saved result" : "the file", start] : undefined, load);

const languagePicker: HTMLSelectElement = h("select", {
  ariaLabel: "Language",
  onchange: () => change({ language: languagePicker.value === "c" ? "c" : "vimp" }),
}, h("option", { value: "vimp" }, "VIMP"), h("option", { value: "c" }, "C"));

const share = button("Copy link", () => {
  history.replaceState(null, "", toLink(session.program));
  // A page from a plain web server has no clipboard.
  void Promise.resolve().then(() => navigator.clipboard.writeText(location.href)).then(
    () => (share.textContent = "Copied"),
    () => (share.textContent = "Link is in the address bar"),
  );
}, "A link that holds the program and its settings");

function change(part: Partial<Program>): void {
  const program = { ...session.program, ...part };
  if (location.hash && toLink(program) !== location.href) history.replaceState(null, "", location.pathname + location.search);
  share.textContent = "Copy link";
  editor.light();
  drafts.keep(program);
  picker.show(program);
  session.solve(program);
}

function load(program: Program): void {
  editor.source = program.source;
  editor.mark({ findings: [], diagnostics: [], values: [] });
  fresh = true;
  change({ ...program, source: editor.source });
}

function render(): void {
  const { analysis, errors, program } = session;
  languagePicker.value = program.language;
  fill(status, summary(session));
  status.ariaBusy = String(session.busy);
  // Until the next analysis is in, what is on the screen stays, greyed.
  document.body.classList.toggle("stale", !analysis);
  if (!analysis) return;
  settings.show(analysis.settings);
  const faults = errors.map((error) => ({ ...error, severity: "error" as const }));
  editor.mark({ findings: session.findings, diagnostics: [...session.diagnostics, ...faults].filter((d) => d.line > 0), values: analysis.values ?? [] });
  fill(findings, findingList(session, (pos) => editor.moveTo(pos)));
  const finding = session.findings.find(({ routine }) => !routine);
  if (fresh && finding && editor.line === 1) editor.moveTo(finding);
  fresh = false;
  tabs.refresh();
}

function followLink(): void {
  const program = fromLink();
  if (program) picker.replace(program);
}

const opener = (label: string, sheet: HTMLElement): HTMLElement[] => [h("button", { type: "button", popoverTargetElement: sheet }, label), sheet];

document.body.append(
  h("header", { className: "top bar" },
    h("h1", {}, "Bicorn ", h("span", {}, "playground")),
    picker.opener, picker.menu, languagePicker, opener("Settings", settings.element), share, opener("Help", help()), themeButton(),
    picker.ways, status),
  introduction(session.canVerify),
  h("main", {}, h("section", { className: "pane" }, source, findings), tabs.element));

addEventListener("hashchange", followLink);
if (name) document.title = `${name} · ${document.title}`;
if (line) editor.moveTo({ line, column: 1 });
session.onChange = render;
tabs.open(linePanel);
if (location.hash) followLink();
if (!session.busy && !session.analysis) change({});
