import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, blank, clickLine, example, open, photograph, tab, verdicts, write } from "./harness";

void test("each loop gets a verdict on termination, with its evidence", async (t) => {
  const page = await open(t, blank);
  await ask(page, "termination");
  await write(page, "fun main() {", "while (i < n) {", "i = i + 1;", "}", "while (n > 3) {", "n = n + 2;", "}", "f(n);", "}", "fun f(k) {", "if (k < 9) { f(k + 1); }", "}");
  assert.deepEqual(await verdicts(page), ["PROVED", "VIOLATED", "PROVED"]);
  await clickLine(page, 10);
  await page.getByText("decreases: 8 - k").waitFor();
  await clickLine(page, 2);
  await page.getByText("decreases: n - i").waitFor();
  await clickLine(page, 5);
  await page.getByText("never leaves the set").waitFor();
  await page.getByRole("button", { name: "Step through the run" }).click();
  assert.match((await page.locator(".step").last().textContent()) ?? "", /never ends/);
  await (await tab(page, "Certificate")).getByText("Property: termination").waitFor();
});

void test("temporal formulas get verdicts, and a run that breaks one", async (t) => {
  const page = await open(t, blank);
  await example(page, "Temporal formulas");
  assert.deepEqual(await verdicts(page), ["VIOLATED", "PROVED"]);
  await photograph(page, "temporal");
  await page.getByRole("button", { name: "Step through the run" }).click();
  assert.match((await page.locator(".step").last().textContent()) ?? "", /breaks the formula/);
});
