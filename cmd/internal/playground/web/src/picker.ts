import { button, clip, fill, h, type Child } from "./dom";
import { isSame, type Drafts } from "./drafts";
import type { Program } from "./protocol";

/** A program with the name under which it is offered. */
export type Choice = [title: string, program: Program];

/** The menu of programs to open, and the buttons that lead back to what was there before. */
export class Picker {
  readonly menu: HTMLElement = h("div", { className: "sheet menu", popover: "auto", onbeforetoggle: () => this.list() });
  readonly opener = h("button", { type: "button", popoverTargetElement: this.menu }, "Examples");
  readonly ways = h("span", { className: "ways" });
  private replaced?: Program;

  constructor(
    private readonly drafts: Drafts,
    private current: Program,
    /** The file or the saved result that the page opened on. */
    private readonly original: Choice | undefined,
    private readonly load: (program: Program) => void,
  ) {}

  /** Puts another program in the place of the current one, which is kept. */
  replace(program: Program): void {
    if (isSame(program, this.current)) return;
    if (this.drafts.setAside(this.current)) this.replaced = this.current;
    this.load(program);
  }

  show(current: Program): void {
    this.current = current;
    const back: (Choice | undefined)[] = [this.replaced && ["your program", this.replaced], this.original];
    const offered = back.filter((choice): choice is Choice => choice !== undefined && !isSame(choice[1], current));
    if (this.ways.contains(document.activeElement)) this.opener.focus();
    fill(this.ways, offered.map(([title, program]) => button(`Back to ${title}`, () => this.replace(program))));
  }

  private list(): void {
    if (this.menu.matches(":popover-open")) return;
    const group = (heading: string, choices: Choice[]): Child => choices.length > 0 && [
      h("h3", {}, heading),
      choices.map(([title, program]) => button(title, () => {
        this.menu.hidePopover();
        this.replace(program);
      })),
    ];
    fill(this.menu,
      group("Examples", this.drafts.examples),
      group("Your earlier programs", this.drafts.earlier.map((program) => [clip(program.source.trim().replace(/\s+/g, " "), 48) || "(empty)", program])));
  }
}
