import { h } from "./dom";
import type { Panel } from "./panels/panel";

/** Shows one panel at a time. The others stay laid out beneath it, and so keep their place. */
export class Tabs {
  readonly element: HTMLElement;
  private readonly parts: Map<Panel, { tab: HTMLElement; body: HTMLElement }>;
  private current?: Panel;

  constructor(
    panels: Panel[],
    hasServer: boolean,
    private readonly onSwitch: () => void,
  ) {
    this.parts = new Map(panels.map((panel, i) => {
      const onkeydown = (event: KeyboardEvent): void => {
        const next = panels[{ ArrowRight: i + 1, ArrowLeft: i - 1, Home: 0, End: panels.length - 1 }[event.key] ?? -1];
        if (!next) return;
        event.preventDefault();
        this.open(next, true);
      };
      const hint = panel.needsServer && !hasServer && h("small", { title: "Needs bicorn serve" }, "serve");
      const tab = h("button", { type: "button", role: "tab", onclick: () => this.open(panel), onkeydown }, panel.title, hint);
      return [panel, { tab, body: h("div", { className: "panel", role: "tabpanel", ariaLabel: panel.title }, panel.element) }];
    }));
    const parts = [...this.parts.values()];
    this.element = h("section", { className: "pane" },
      h("nav", { role: "tablist" }, parts.map(({ tab }) => tab)),
      h("div", { className: "panels" }, parts.map(({ body }) => body)));
  }

  open(panel: Panel, focus = false): void {
    this.current?.hide?.();
    this.current = panel;
    for (const [each, { tab, body }] of this.parts) {
      [tab.ariaSelected, tab.tabIndex, body.inert] = [String(each === panel), each === panel ? 0 : -1, each !== panel];
      if (each === panel && focus) tab.focus();
    }
    this.onSwitch();
    panel.show();
  }

  refresh(): void {
    this.current?.show();
  }
}
