/** A string child always becomes a text node, so that program text is never markup. */
export type Child = Node | string | false | undefined | Child[];

function flatten(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child ? [child] : []));
}

/** Builds an element. Properties whose names have a hyphen are set as attributes. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | Record<`${string}-${string}`, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, String(value));
    else Reflect.set(element, name, value);
  }
  fill(element, children);
  return element;
}

/** Replaces the content of an element. */
export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren();
  for (const child of flatten(children)) element.append(child);
}

export function button(label: string, onclick: () => void, title = ""): HTMLButtonElement {
  return h("button", { type: "button", onclick, title }, label);
}

export function note(...children: Child[]): HTMLElement {
  return h("p", { className: "note" }, children);
}

export function badge(verdict: string): HTMLElement {
  return h("span", { className: `badge ${verdict.toLowerCase().replaceAll(" ", "-")}` }, verdict);
}

export function download(label: string, name: string, text: string): HTMLButtonElement {
  return button(label, () => {
    const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  }, `Save as ${name}`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Whether all of an element can be seen in a frame that scrolls. */
export function isWithin(frame: Element, element: Element): boolean {
  const [inner, outer] = [element.getBoundingClientRect(), frame.getBoundingClientRect()];
  return inner.top >= outer.top && inner.bottom <= outer.bottom + 1 && inner.left >= outer.left && inner.right <= outer.right + 1;
}

/** Scrolls an element into the middle of a frame, unless it can be seen. Unlike scrollIntoView it moves nothing around the frame. */
export function reveal(frame: Element, element?: Element): void {
  if (!element || isWithin(frame, element)) return;
  const [inner, outer] = [element.getBoundingClientRect(), frame.getBoundingClientRect()];
  frame.scrollBy((inner.left + inner.right - outer.left - outer.right) / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
}
