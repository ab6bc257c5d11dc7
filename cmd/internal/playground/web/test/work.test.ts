import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, blank, example, open, settled, verdicts, write } from "./harness";

const mine = "fun main() { mine = 1; __voblint_check(mine == 1); }";

void test("the program, its settings and the theme outlast a reload and an example", async (t) => {
  const page = await open(t, blank);
  const program = page.getByRole("textbox", { name: "Program" });
  await write(page, mine);
  await ask(page, "assertions", "termination");
  await page.getByRole("button", { name: "Light or dark" }).click();
  await page.reload();
  await settled(page);
  assert.match(await program.innerText(), /mine == 1/);
  assert.match(await page.getByRole("status").innerText(), /SAFE assertions, termination: 1 proved/);
  assert.equal(await page.evaluate(() => document.documentElement.style.colorScheme), "dark");

  await example(page, "Recursion");
  await page.getByRole("button", { name: "Back to your program" }).click();
  assert.match(await program.innerText(), /mine == 1/);
  await example(page, "Recursion");
  await page.reload();
  await example(page, "mine = 1");
  assert.match(await page.getByRole("status").innerText(), /assertions, termination/);
});

void test("nothing checked is not safe", async (t) => {
  const page = await open(t, blank);
  await write(page, mine);
  await ask(page, "termination");
  assert.equal(await page.getByRole("status").innerText(), "NOTHING TO CHECK termination");
  assert.equal(await page.locator(".status .safe").count(), 0);
});

void test("pasted C is read as C, and each syntax error is listed", async (t) => {
  const page = await open(t, blank);
  await write(page, "int main(void) {", "int x = ;", "return (x;", "}");
  assert.equal(await page.getByLabel("Language").inputValue(), "c");
  assert.deepEqual(await page.locator(".finding .where").allTextContents(), ["2:9", "3:10"]);
  await write(page, mine);
  assert.deepEqual(await verdicts(page), ["PROVED"]);
});

void test("a number is typed as it is, however slowly", async (t) => {
  const page = await open(t, blank);
  await write(page, mine);
  await page.getByRole("button", { name: "Settings" }).click();
  const bound = page.getByLabel("narrow-bound");
  for (const key of ["ControlOrMeta+a", "Backspace", "1", "2"]) {
    await bound.press(key);
    await settled(page);
  }
  await page.keyboard.press("Tab");
  assert.equal(await bound.inputValue(), "12");
});
