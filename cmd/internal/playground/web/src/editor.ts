import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { c } from "@codemirror/legacy-modes/mode/clike";
import { setDiagnostics, type Diagnostic as Lint } from "@codemirror/lint";
import { StateEffect, StateField, type Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, highlightActiveLine, highlightActiveLineGutter } from "@codemirror/view";
import { keymap, lineNumbers, WidgetType } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { badge, h } from "./dom";
import type { Diagnostic, Finding, Pos } from "./protocol";
import { stateParts } from "./state";

/** VIMP is lexically C with two more keywords. Built-ins of both languages stand out. */
const language = StreamLanguage.define({
  ...c,
  token(stream, state) {
    const style = c.token(stream, state);
    if (style === "comment") return style;
    if (/^(fun|global|skip)$/.test(stream.current())) return "keyword";
    return /^__(voblint|VERIFIER)_\w+$/.test(stream.current()) ? "labelName" : style;
  },
});

class Annotation extends WidgetType {
  constructor(private readonly content: () => HTMLElement) {
    super();
  }

  toDOM(): HTMLElement {
    return h("span", { className: "annotation" }, this.content());
  }
}

/** A set of decorations that one effect replaces, and that follows edits until then. */
function layer() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (set, change) => change.effects.find((effect) => effect.is(replace))?.value ?? set.map(change.changes),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { field, set: (ranges: Range<Decoration>[]) => replace.of(Decoration.set(ranges, true)) };
}

/** Replaces a selection by what is typed. If Chromium did that, it could leave the text of an annotation behind in the program. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

export interface Marks {
  findings: Finding[];
  diagnostics: Diagnostic[];
  values: { line: number; text: string }[];
}

export class Editor {
  private readonly view: EditorView;
  private readonly annotations = layer();
  private readonly spotlight = layer();

  constructor(parent: Element, doc: string, on: { edit: (source: string) => void; move: () => void }) {
    const extensions = [
      [lineNumbers(), highlightActiveLine(), highlightActiveLineGutter(), EditorView.lineWrapping],
      [history(), indentOnInput(), bracketMatching(), typeOverSelection, keymap.of([...defaultKeymap, ...historyKeymap])],
      [language, syntaxHighlighting(classHighlighter), this.annotations.field, this.spotlight.field],
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state, startState }) => {
        const lineOf = (at: typeof state): number => at.doc.lineAt(at.selection.main.head).number;
        // The handlers dispatch changes of their own, which must wait for this one.
        if (docChanged) queueMicrotask(() => on.edit(this.source));
        else if (selectionSet && lineOf(state) !== lineOf(startState)) queueMicrotask(on.move);
      }),
    ];
    this.view = new EditorView({ parent, doc, extensions });
  }

  get source(): string {
    return this.view.state.doc.toString();
  }

  set source(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, selection: { anchor: 0 } });
  }

  /** The cursor's line. */
  get line(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  moveTo(pos: Pos): void {
    this.view.dispatch({ selection: { anchor: this.offset(pos) }, scrollIntoView: true });
  }

  /** Lights up the line at which a replay or a run stands, without moving the cursor. */
  light(line?: number): void {
    const from = line ? [this.lineAt(line).from] : [];
    const lit = from.map((at) => Decoration.line({ class: "spotlight" }).range(at));
    this.view.dispatch({ effects: [this.spotlight.set(lit), ...from.map((at) => EditorView.scrollIntoView(at))] });
  }

  mark({ findings, diagnostics, values }: Marks): void {
    const after = (line: number, side: number, content: () => HTMLElement): Range<Decoration> =>
      Decoration.widget({ widget: new Annotation(content), side }).range(this.lineAt(line).to);
    const annotations = [
      ...findings.filter(({ routine }) => !routine).map(({ line, verdict }) => after(line, 1, () => badge(verdict))),
      ...values.map(({ line, text }) => after(line, 2, () => h("span", { className: "value-hint", title: text }, stateParts(text).join(" ")))),
    ];
    const lints = diagnostics.map(({ severity, message, ...pos }): Lint => {
      return { from: this.offset(pos), to: this.lineAt(pos.line).to, severity, message };
    });
    this.view.dispatch(setDiagnostics(this.view.state, lints), { effects: this.annotations.set(annotations) });
  }

  private lineAt(line: number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(line, 1), doc.lines));
  }

  /** Bicorn's columns count code points, and CodeMirror's offsets UTF-16 units. */
  private offset({ line, column }: Pos): number {
    const { from, text } = this.lineAt(line);
    return from + Array.from(text).slice(0, Math.max(column - 1, 0)).join("").length;
  }
}
