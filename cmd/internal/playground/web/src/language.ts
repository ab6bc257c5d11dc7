import type { Language } from "./protocol";

/** The language that a text can only be in, as far as its lines tell. */
export function languageOf(source: string): Language | undefined {
  const code = source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, "");
  const isVimp = /^[ \t]*(fun\s+\w+\s*\(|global\s+\w+\s*[,;])/m.test(code);
  const isC = /^[ \t]*(#[ \t]*[a-z]|(int|void|char|long|short|unsigned|float|double|struct|enum|static|extern|typedef)[ \t]+[\w*])/m.test(code);
  if (isVimp === isC) return undefined;
  return isC ? "c" : "vimp";
}
