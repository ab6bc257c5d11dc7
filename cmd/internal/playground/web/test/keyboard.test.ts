import assert from "node:assert/strict";
import { test } from "node:test";
import { address, assertFits, open, photograph, reach, screens, settled } from "./harness";

for (const screen of screens) {
  const name = `${screen.browser}-${screen.width}`;
  void test(`${name}: the playground is used by keyboard alone, and the page never scrolls`, async (t) => {
    const page = await open(t, address, screen);
    const press = async (label: string, key = "Tab"): Promise<void> => {
      await reach(page, page.getByRole("button", { name: label, exact: true }), key);
      await page.keyboard.press("Enter");
    };
    await page.getByText("Bicorn proves the checks").waitFor();
    await photograph(page, `${name}-first`);
    await press("Examples");
    await press("Wrap-around in C");
    await settled(page);
    for (const [label, sheet] of [["Settings", ".settings"], ["Help", ".help"]] as const) {
      await press(label);
      await assertFits(page.locator(sheet));
      await photograph(page, `${name}-${label}`);
      await page.keyboard.press("Escape");
    }

    const program = page.getByRole("textbox", { name: "Program" });
    await reach(page, program);
    await reach(page, page.getByRole("tab", { name: "Line" }));
    for (const title of ["Graph", "Replay", "Counterexample"]) {
      const panel = page.getByRole("tabpanel", { name: title });
      await page.keyboard.press("ArrowRight");
      await panel.locator(".current").first().waitFor({ state: "attached" });
      if (title !== "Graph") {
        await press("Step");
        assert.match(await panel.locator("output").innerText(), /^2 \//);
        await reach(page, panel.getByLabel("Position"));
        await page.keyboard.press("End");
        await reach(page, page.getByRole("tab", { name: title }), "Shift+Tab");
      }
      await photograph(page, `${name}-${title}`);
      assert.deepEqual(await page.evaluate(() => [scrollX, scrollY, document.documentElement.scrollHeight - innerHeight]), [0, 0, 0]);
      await assertFits(page.locator("html"));
    }
    assert.match(await page.locator(".step.current").innerText(), /fails: level > start/);
  });
}
