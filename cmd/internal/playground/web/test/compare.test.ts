import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertFits, bicorn, files, photograph, reach, scratch, screens, visit } from "./harness";

mkdirSync(join(scratch, "tasks"));
for (let i = 10; i < 50; i++) writeFileSync(join(scratch, "tasks", `task #${i}.vimp`), `fun main() { x = ${i}; __voblint_check(x > 12); }`);
bicorn("compare", "tasks", "--config", "native=analyze", "--out-dir", "report");
const address = `${files}report/index.html`;

for (const screen of screens) {
  const name = `${screen.browser}-${screen.width}`;
  void test(`${name}: the page of compare leads by keyboard to a run and its log, and back to the same table`, async (t) => {
    const page = await visit(t, address, screen);
    const [filter, rows, frame] = [page.getByRole("searchbox"), page.locator("#tasks tbody tr"), page.locator("#frame")];
    await assertFits(page.locator("html"));
    await reach(page, filter);
    await frame.evaluate((it) => it.scrollTo(0, it.scrollHeight));
    const [header, box] = [await page.locator("#tasks th").first().boundingBox(), await frame.boundingBox()];
    assert.ok((await frame.evaluate((it) => it.scrollTop)) > 0 && header && box && Math.abs(header.y - box.y) < 3, "the header scrolls away");

    await page.keyboard.type("#4");
    await reach(page, page.getByRole("button", { name: "Task" }));
    for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
    await reach(page, rows.first().getByRole("button"));
    await page.keyboard.press("Enter");
    assert.match(await page.getByRole("dialog").innerText(), /task #49.vimp with native[^]*PROVED x > 12[^]*Command/);
    await assertFits(page.getByRole("dialog"));
    await photograph(page, `${name}-compare`);
    await reach(page, page.getByRole("link"));
    await page.keyboard.press("Enter");
    await page.getByText("--- standard output").waitFor();

    await page.evaluate(() => history.back());
    await rows.first().waitFor();
    assert.deepEqual([await filter.inputValue(), await rows.count(), await rows.first().locator("td").first().innerText()], ["#4", 10, "task #49.vimp"]);
  });
}

void test("the page of compare follows a dark theme", async (t) => {
  const page = await visit(t, address, { browser: "Chromium", width: 1366, height: 1200 });
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(20, 23, 29)");
  await photograph(page, "compare-dark");
});
