import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { address, blank, clickLine, example, open, scratch, serve, tab, verdicts, write } from "./harness";

const chain = ["fun main() {", "x = __voblint_nondet_int();", "y = x + 1;", "z = 7;", "y = y + 2;", "__voblint_check(x < y);", "}"];
const loop = ["fun main() {", "i = 0;", "while (i < 3) {", "i = i + 1;", "}", "__voblint_check(i != 3);", "}"];

async function downloaded(page: Page, panel: Locator, label: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), panel.getByRole("button", { name: label }).click()]);
  return readFileSync(await download.path(), "utf8");
}

void test("editing gives a verdict, a sequent with its core, and errors", async (t) => {
  const page = await open(t, address);
  assert.deepEqual(await verdicts(page), ["PROVED", "PROVED", "VIOLATED"]);
  await write(page, ...chain);
  assert.deepEqual(await page.locator(".cm-line .badge").allTextContents(), ["PROVED"]);
  assert.ok((await page.locator(".value-hint").allTextContents()).includes("z=[7,7]"));
  await clickLine(page, 6);
  await page.getByRole("heading", { name: "Before line 6" }).waitFor();
  assert.deepEqual(await page.locator(".fact.needed > code").allTextContents(), ["y@3:1 == x + 1", "y == y@3:1 + 2"]);
  assert.equal(await page.locator(".claim code").textContent(), "⊢ x < y");

  assert.match(await downloaded(page, await tab(page, "Certificate"), "Download"), /\(check-sat\)/);
  assert.match(await downloaded(page, await tab(page, "Clauses"), "Download"), /\(set-logic HORN\)/);

  await write(page, "fun main() {", "x = ;", "}");
  assert.match((await page.locator(".finding").textContent()) ?? "", /^2:5ERROR/);
});

void test("a hint that is not inductive shows where its induction fails", async (t) => {
  const page = await open(t, blank);
  await write(page, "fun main() {", "i = 0;", "while (i < 9) {", "__voblint_invariant(i < 5);", "i = i + 1;", "}", "}");
  await page.getByRole("button", { name: "not inductive" }).click();
  await page.getByRole("heading", { name: "after an iteration" }).waitFor();
  assert.match((await page.locator(".invalid .witness").textContent()) ?? "", /i = 5/);
});

void test("the graph and the source are linked both ways", async (t) => {
  const page = await open(t, blank);
  await example(page, "Calling contexts");
  await clickLine(page, 4);
  await page.getByRole("heading", { name: "Before line 4" }).waitFor();
  assert.equal(await page.locator(".states tr").count(), 2);
  const panel = await tab(page, "Graph");
  await panel.locator(".node.current").nth(1).waitFor();
  assert.equal(await panel.locator(".cluster").count(), 3);
  await panel.locator(".node.proved").last().click();
  assert.match((await page.locator(".cm-activeLine").textContent()) ?? "", /b == 100/);
});

void test("the replay steps, scrubs and plays", async (t) => {
  const page = await open(t, blank);
  await write(page, ...loop);
  const panel = await tab(page, "Replay");
  await panel.locator(".node.current").waitFor();
  const steps = (await downloaded(page, panel, "JSON Lines")).split("\n").filter((line) => /"steps?":/.test(line));
  const goTo = (event: string): Promise<void> => panel.getByLabel("Position").fill(String(steps.findIndex((line) => line.includes(`"event":"${event}"`))));
  await panel.getByRole("button", { name: "Step" }).click();
  assert.equal(await panel.locator("output").textContent(), `2 / ${steps.length}`);

  await goTo("stable_remove");
  assert.equal(await panel.locator(".node.destabilised").count(), 1);
  await goTo("wpoint_add");
  assert.equal(await panel.locator(".node.destabilised").count(), 0);
  assert.equal(await panel.locator(".node.current .tag").textContent(), "∇");
  assert.match((await panel.locator(".queries").textContent()) ?? "", /\(pp1, unit\) › \(pp2, unit\) › \(pp1, unit\)$/);
  assert.match((await panel.locator(".trace .current").textContent()) ?? "", /adding wpoint \(pp1, unit\)/);

  await panel.getByLabel("Speed").selectOption("128");
  await panel.getByRole("button", { name: "Play" }).click();
  await panel.getByText(`${steps.length} / ${steps.length}`).waitFor();
  assert.equal(await panel.locator(".node.stable").count(), await panel.locator(".node").count());
  assert.match((await panel.locator(".node", { hasText: "exit_main" }).textContent()) ?? "", /i=\[3,3\]/);
  assert.match(await downloaded(page, panel, "Download"), /^%%% multivar/);
});

void test("a counterexample is stepped to its failing check", async (t) => {
  const page = await open(t, blank);
  await write(page, ...loop);
  await clickLine(page, 6);
  await page.getByRole("button", { name: "Step through the run" }).click();
  const panel = page.getByRole("tabpanel", { name: "Counterexample" });
  for (let i = 0; i < 3; i++) await panel.getByRole("button", { name: "Step", exact: true }).click();
  assert.equal(await panel.locator(".values td").textContent(), "1");
  assert.match((await page.locator(".spotlight").textContent()) ?? "", /^while/);
  await panel.getByRole("button", { name: "fails: i != 3" }).click();
  assert.equal(await panel.locator(".values td").textContent(), "3");
});

void test("a data race is stepped to its two accesses", async (t) => {
  const page = await open(t, blank);
  await example(page, "A data race in C");
  assert.deepEqual(await verdicts(page), ["PROVED", "VIOLATED"]);
  assert.match((await page.locator(".verdict.proved").textContent()) ?? "", /holding lock/);
  const panel = await tab(page, "Counterexample");
  await panel.getByRole("button", { name: "is about to write bare" }).first().click();
  assert.match((await page.locator(".spotlight").textContent()) ?? "", /bare\+\+/);
});

void test("a link holds the program and its settings", async (t) => {
  const page = await open(t, blank);
  await write(page, ...chain);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("checkbox", { name: "parity" }).check();
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Copy link" }).click();
  const other = await open(t, page.url());
  assert.ok((await other.locator(".value-hint").allTextContents()).includes("interval: z=[7,7] parity: z=1+2ℤ"));
});

void test("--playground opens a file, whose text stays text", async (t) => {
  const markup = "</script><img src=x onerror=alert(1)>";
  writeFileSync(join(scratch, "p.c"), `// ${markup}\n#include <assert.h>\nint main(void) {\n  int b = 1, i = 2;\n  assert(i<b>0);\n}\n`);
  const page = await open(t, await serve("explain", "p.c:5", "--playground"));
  assert.equal(await page.locator(".cm-line").first().textContent(), `// ${markup}`);
  assert.deepEqual(await verdicts(page), ["VIOLATED"]);
  await page.getByRole("heading", { name: "Before line 5" }).waitFor();
  await write(page, `#error ${markup}`);
  assert.match((await page.locator(".finding").textContent()) ?? "", /<img/);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});
