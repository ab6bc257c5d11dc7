import { button, fill, h } from "./dom";
import type { Setting } from "./protocol";

type Change = (value: string) => void;

interface Control {
  element: HTMLElement;
  show: (value: string) => void;
}

function checkboxes({ name, choices = [] }: Setting, change: Change): Control {
  const boxes = choices.map((value) => h("input", { type: "checkbox", name, value }));
  const onchange = (): void => change(boxes.filter((box) => box.checked).map((box) => box.value).join(","));
  return {
    element: h("div", { className: "choices", role: "group", ariaLabel: name, onchange }, boxes.map((box) => h("label", {}, box, box.value))),
    show: (value) => boxes.forEach((box) => (box.checked = value.split(",").includes(box.value))),
  };
}

/** A field that is left alone while the user types in it. */
function field({ name, kind }: Setting, change: Change): Control {
  let latest = "";
  const element: HTMLInputElement = h("input", {
    type: kind, min: "0", step: "any", name, ariaLabel: name, spellcheck: false,
    oninput: () => change((latest = element.value)),
    onblur: () => (element.value = latest),
  });
  return {
    element,
    show(value) {
      latest = value;
      if (element !== document.activeElement) element.value = value;
    },
  };
}

function control(setting: Setting, change: Change): Control {
  const { name, choices = [] } = setting;
  switch (setting.kind) {
    case "many":
      return checkboxes(setting, change);
    case "one": {
      const element: HTMLSelectElement = h("select", { name, ariaLabel: name, onchange: () => change(element.value) }, choices.map((choice) => h("option", {}, choice)));
      return { element, show: (value) => (element.value = value) };
    }
    case "number":
    case "text":
      return field(setting, change);
    case "switch": {
      const element: HTMLInputElement = h("input", { type: "checkbox", name, ariaLabel: name, onchange: () => change(String(element.checked)) });
      return { element, show: (value) => (element.checked = value === "true") };
    }
  }
}

/** The form for the settings that Bicorn lists. An empty value returns a setting to its default. */
export class SettingsForm {
  readonly element = h("form", { className: "sheet settings", popover: "auto", ariaLabel: "Settings", onsubmit: (event) => event.preventDefault() });
  private readonly controls = new Map<string, Control>();

  constructor(
    private readonly canVerify: boolean,
    private readonly on: { change: (name: string, value: string) => void; reset: () => void },
  ) {}

  show(settings: Setting[]): void {
    if (this.controls.size === 0) this.build(settings);
    for (const { name, value } of settings) this.controls.get(name)?.show(value);
  }

  private build(settings: Setting[]): void {
    const row = (setting: Setting): HTMLElement => {
      const made = control(setting, (value) => this.on.change(setting.name, value));
      this.controls.set(setting.name, made);
      return h("div", { className: "setting" }, h("code", {}, `--${setting.name}`), made.element, h("small", {}, setting.help));
    };
    fill(this.element,
      [...new Set(settings.map(({ group }) => group))].map((group) => {
        const disabled = group === "Full check" && !this.canVerify;
        const rows = settings.filter((setting) => setting.group === group).map(row);
        return h("fieldset", { disabled }, h("legend", {}, group, disabled && " (needs bicorn serve)"), rows);
      }),
      h("footer", { className: "bar" },
        h("small", { className: "grow" }, "What you set here wins over a first line ", h("code", {}, "// PARAM:"), "."),
        button("Reset", this.on.reset),
        button("Close", () => this.element.hidePopover())));
  }
}
