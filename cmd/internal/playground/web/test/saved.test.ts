import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ask, bicorn, example, files, open, photograph, scratch, settled, tab, verdicts, wide, write } from "./harness";

bicorn("serve", "--html", "static.html");

for (const browser of ["Chromium", "Firefox"] as const) {
  void test(`in ${browser} the static page analyses, from a plain web server, and says what needs bicorn serve`, async (t) => {
    const page = await open(t, `${files}static.html`, { browser, ...wide });
    assert.deepEqual(await verdicts(page), ["UNKNOWN", "PROVED", "UNKNOWN"]);
    await example(page, "Wrap-around in C");
    assert.deepEqual(await verdicts(page), ["PROVED", "UNKNOWN"]);
    await (await tab(page, "Replay")).locator(".node.current").waitFor();
    assert.match((await (await tab(page, "Certificate")).textContent()) ?? "", /Run bicorn serve/);
    await ask(page, "assertions", "termination");
    assert.match(await page.getByRole("status").innerText(), /NOT CHECKED termination/);
    await page.getByText("A page without Z3 cannot decide that").waitFor();
    await photograph(page, `static-${browser}`);
  });
}

void test("a saved page holds its result, and leads back to it", async (t) => {
  writeFileSync(join(scratch, "chain.vimp"), "fun main() {\r\ny = x + 1;\r\n__voblint_check(x < y);\r\n}");
  bicorn("check", "chain.vimp", "--timeout=50", "--html", "saved.html");
  const page = await open(t, pathToFileURL(join(scratch, "saved.html")).href);
  assert.equal(await page.locator(".valid .claim code").textContent(), "⊢ x < y");
  await (await tab(page, "Replay")).locator(".node.current").waitFor();
  assert.deepEqual(await verdicts(page), ["PROVED"]);
  await write(page, "fun main() { __voblint_check(x > 0); }");
  await page.reload();
  await settled(page);
  assert.deepEqual(await verdicts(page), ["UNKNOWN"]);
  await page.getByRole("button", { name: "Back to the saved result" }).click();
  assert.match(await page.getByRole("status").innerText(), /^SAFE assertions/);
});
