import { h, type Child } from "./dom";

/** A sample of how the nodes or edges of some classes are drawn, and what that means. */
export function key(className: string, meaning: string): HTMLElement {
  return h("span", {}, h("i", { className }), meaning);
}

export function legend(...keys: Child[]): HTMLElement {
  return h("div", { className: "bar legend", role: "group", ariaLabel: "Legend" }, keys);
}
