import { h } from "./dom";
import { keep, recall } from "./storage";

/** Applies the theme that was chosen last, and returns the button that switches it. */
export function themeButton(): HTMLElement {
  const { style } = document.documentElement;
  style.colorScheme = (recall("theme", true) as string | null) ?? "";
  const onclick = (): void => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    keep("theme", (style.colorScheme = isDark ? "light" : "dark"));
  };
  return h("button", { type: "button", ariaLabel: "Light or dark", title: "Light or dark", onclick }, "◐");
}
