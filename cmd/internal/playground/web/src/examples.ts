import branches from "../examples/branches.vimp";
import contexts from "../examples/contexts.vimp";
import contract from "../examples/contract.vimp";
import memory from "../examples/memory.c";
import race from "../examples/race.c";
import recursion from "../examples/recursion.vimp";
import sum from "../examples/sum.vimp";
import temporal from "../examples/temporal.vimp";
import widening from "../examples/widening.vimp";
import wrap from "../examples/wrap.c";
import type { Language, Program } from "./protocol";

function example(source: string, language: Language = "vimp"): Program {
  return { source, language, settings: {} };
}

export const firstExample = example(sum);

export const examples = new Map([
  ["Two proofs and a bug", firstExample],
  ["Branches and a divisor", example(branches)],
  ["Widening and narrowing", example(widening)],
  ["Calling contexts", example(contexts)],
  ["Recursion", example(recursion)],
  ["Hints and a contract", example(contract)],
  ["Temporal formulas", example(temporal)],
  ["Wrap-around in C", example(wrap, "c")],
  ["Memory in C", { ...example(memory, "c"), settings: { property: "valid-memcleanup,no-ub" } }],
  ["A data race in C", { ...example(race, "c"), settings: { property: "no-data-race" } }],
]);
