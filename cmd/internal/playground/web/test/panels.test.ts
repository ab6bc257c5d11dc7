import assert from "node:assert/strict";
import { test } from "node:test";
import type { Analysis } from "../src/protocol";
import { blank, clickLine, example, open, photograph, settled, tab, verdicts, write } from "./harness";

void test("the widening example widens and narrows, and the replay keeps its place", async (t) => {
  const page = await open(t, blank);
  await example(page, "Widening and narrowing");
  const panel = await tab(page, "Replay");
  for (const told of [/widens from .*\[0,0\].* to .*\[0,\+∞\]/, /narrows from .* to .*\[0,106\]/]) {
    await panel.getByRole("button", { name: "Next ∇" }).click();
    assert.match(await panel.locator(".event").innerText(), told);
  }
  await photograph(page, "narrowing");
  const position = await panel.locator("output").textContent();
  await tab(page, "Line");
  await tab(page, "Replay");
  assert.equal(await panel.locator("output").textContent(), position);
  assert.match(await page.locator(".spotlight").innerText(), /while/);
});

void test("the replay of the worklist solver has its states, and a cut trace is not called finished", async (t) => {
  const page = await open(t, blank);
  await write(page, "// PARAM: --solver worklist", "fun main() { i = 0; while (i < 9) { i = i + 1; } }");
  const panel = await tab(page, "Replay");
  await panel.locator(".node.current").waitFor();
  await panel.getByRole("button", { name: "Next ∇" }).click();
  assert.equal(await panel.locator(".node.current.called .tag").textContent(), "∇");
  assert.equal(await panel.locator(".node.called").count(), 1);
  await panel.getByLabel("Position").press("End");
  assert.equal(await panel.locator(".node.stable").count(), await panel.locator(".node").count());

  // A trace that is long enough to be cut would take seconds to draw.
  await page.route("**/api/analyze", async (route) => {
    const analysis = (await (await route.fetch()).json()) as Analysis;
    await route.fulfill({ json: { ...analysis, trace: analysis.trace && { ...analysis.trace, truncated: true } } });
  });
  await write(page, "fun main() { x = 1; }");
  assert.deepEqual(await verdicts(page), [], "the value hint of the last line has become part of the program");
  await panel.getByText("this is its beginning").waitFor();
  await panel.getByLabel("Position").press("End");
  assert.match(await panel.locator(".event").innerText(), /The trace is cut here/);
});

void test("the graph keeps its place at a zoom and a click", async (t) => {
  const page = await open(t, blank);
  await example(page, "Calling contexts");
  const panel = await tab(page, "Graph");
  await panel.locator(".node.current").first().waitFor();
  await panel.getByRole("group", { name: "Legend" }).getByText("not reached").waitFor();
  const middle = (): Promise<number[]> => panel.locator(".canvas").evaluate((it) =>
    [(it.scrollLeft + it.clientWidth / 2) / it.scrollWidth, (it.scrollTop + it.clientHeight / 2) / it.scrollHeight]);
  const assertStays = async (action: () => Promise<unknown>): Promise<void> => {
    const before = await middle();
    await action();
    for (const [i, share] of (await middle()).entries()) assert.ok(Math.abs(share - (before[i] ?? 0)) < 0.01, `${before.join()} became ${share}`);
  };
  for (let i = 0; i < 5; i++) await panel.getByTitle("Zoom in").click();
  // Of the two contexts of a line, this is the one that is not drawn first.
  const node = panel.locator(".node", { hasText: "exit_" }).nth(1);
  await node.scrollIntoViewIfNeeded();
  await assertStays(() => node.click());
  await assertStays(() => panel.getByTitle("Zoom in").click());
  await assertStays(() => tab(page, "Line").then(() => tab(page, "Graph")));
});

void test("C with memory is checked for several properties, and its run speaks C", async (t) => {
  const page = await open(t, blank);
  await example(page, "Memory in C");
  assert.deepEqual(await verdicts(page), ["VIOLATED", "VIOLATED"]);
  assert.match(await page.getByRole("status").innerText(), /^UNSAFE valid-memcleanup, no-ub/);
  await page.getByRole("button", { name: "invalid access" }).click();
  await photograph(page, "memory-line");
  await page.getByRole("button", { name: "Step through the run" }).click();
  const panel = page.getByRole("tabpanel", { name: "Counterexample" });
  await panel.getByRole("button", { name: "line 9: last = 3" }).waitFor();
  assert.equal(await panel.locator(".values").count(), 0);
  await panel.getByLabel("Position").press("End");
  assert.match(await panel.locator(".scroll").innerText(), /p\s+&block1\[3\][^]*block1\[2\]\s+0\.5/);
  await photograph(page, "memory-run");
});

void test("the facts of a line are shown once", async (t) => {
  const page = await open(t, blank);
  await write(page, "fun main() {", "a = 5;", "b = 2; __voblint_check(a / b > 1); __voblint_check(a > b);", "}");
  await clickLine(page, 3);
  await settled(page);
  await page.getByRole("heading", { name: "Before line 3" }).waitFor();
  assert.equal(await page.locator(".fact", { hasText: "a == 5" }).filter({ visible: true }).count(), 1);
});
