// What the page keeps in the browser. A browser may refuse, as in a private window or when its store is full.

const stores = ["sessionStorage", "localStorage"] as const;

/** Keeps a value for this tab, and for later visits. */
export function keep(name: string, value: unknown): void {
  for (const store of stores) {
    try {
      window[store].setItem(`bicorn.${name}`, JSON.stringify(value));
    } catch {
      // The page works without.
    }
  }
}

/** Returns what this tab kept, or else what any did. If `shared`, only the latter counts. */
export function recall(name: string, shared = false): unknown {
  try {
    const key = `bicorn.${name}`;
    return JSON.parse((shared ? null : sessionStorage.getItem(key)) ?? localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
