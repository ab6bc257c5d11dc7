// Starts the binary under test and a browser, and reads the page as a user does.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, type TestContext } from "node:test";
import { chromium, firefox, type Browser, type Locator, type Page } from "playwright-core";

const binary = resolve("../../../../bin/bicorn");

/** In milliseconds, and long enough for a busy machine: no test measures time. */
const patience = Number(process.env.PATIENCE ?? 180_000);

/** The program that a variable of the environment names, or else the first of some names on the PATH. */
function find(variable: string, ...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(found, `${names.join(" or ")} is not on the PATH: install it, or name it with ${variable}`);
  return found;
}

const launchers = {
  Chromium: () => chromium.launch({ executablePath: find("CHROMIUM", "chromium", "chromium-browser", "google-chrome"), args: ["--disable-gpu"] }),
  // This channel drives a stock Firefox, by WebDriver BiDi. Back must load a page afresh, as it does once that has left the cache.
  Firefox: () => firefox.launch({
    executablePath: find("FIREFOX", "firefox-esr", "firefox"), channel: "moz-firefox", firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
  }),
};

/** Where a page is shown. */
export interface Screen {
  browser: keyof typeof launchers;
  width: number;
  height: number;
}

export const [wide, narrow] = [{ width: 1366, height: 768 }, { width: 390, height: 844 }];

/** Each browser at each width. */
export const screens = (["Chromium", "Firefox"] as const).flatMap((browser) => [wide, narrow].map((size): Screen => ({ browser, ...size })));

export const scratch = mkdtempSync(join(tmpdir(), "bicorn-page-"));
const browsers: Partial<Record<Screen["browser"], Promise<Browser>>> = {};
const servers: (() => void)[] = [];

after(async () => {
  for (const stop of servers) stop();
  for (const browser of Object.values(browsers)) await (await browser).close();
  rmSync(scratch, { recursive: true });
});

/** Serves the files of the scratch folder as any web server would, and returns its address. */
async function serveFiles(): Promise<string> {
  const server = createServer((request, response) => {
    const path = join(scratch, decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    response.setHeader("Content-Type", path.endsWith(".html") ? "text/html" : "text/plain");
    response.end(existsSync(path) ? readFileSync(path) : "");
  });
  servers.push(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

export function bicorn(...args: string[]): void {
  execFileSync(binary, args, { cwd: scratch, stdio: "pipe" });
}

/** Runs a command that serves the page, and returns the address that it prints. */
export async function serve(...args: string[]): Promise<string> {
  const child = spawn(binary, [...args, "--port=0", "--no-open", "--timeout=50"], { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] });
  servers.push(() => child.kill());
  const [line] = (await once(createInterface(child.stdout), "line", { signal: AbortSignal.timeout(patience) })) as [string];
  return line.slice(line.indexOf("http"));
}

/** Opens a page. The test fails if the page reports an error or asks another origin for anything. */
export async function visit(t: TestContext, address: string, { browser, ...viewport }: Screen): Promise<Page> {
  const page = await (await (browsers[browser] ??= launchers[browser]())).newPage({ viewport });
  const faults: string[] = [];
  page.setDefaultTimeout(patience);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && !message.text().includes("503") && faults.push(message.text()));
  page.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith("http") && origin !== new URL(address).origin) faults.push(request.url());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

// No file of tests may await at its top: the runner could take that pause for the end of all tests.
export const [address, files] = await Promise.all([serve("serve"), serveFiles()]);

/** The playground on a program that takes no time to check. */
export const blank = `${address}#source=fun+main()+{}`;

/** Opens a playground, and waits for its results. */
export async function open(t: TestContext, address: string, screen: Screen = { browser: "Chromium", ...wide }): Promise<Page> {
  const page = await visit(t, address, screen);
  await settled(page);
  return page;
}

export async function settled(page: Page): Promise<void> {
  await page.locator('.status[aria-busy="false"]').waitFor();
}

/** Replaces the program, and waits for its results. */
export async function write(page: Page, ...lines: string[]): Promise<void> {
  await page.getByRole("textbox", { name: "Program" }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(lines.join("\n"));
  await settled(page);
}

export async function clickLine(page: Page, line: number): Promise<void> {
  await page.locator(".cm-line").nth(line - 1).click({ position: { x: 8, y: 8 } });
}

export async function tab(page: Page, name: string): Promise<Locator> {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name });
}

export function verdicts(page: Page): Promise<string[]> {
  return page.locator(".finding .badge:not(.info)").allTextContents();
}

export async function example(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name: "Examples" }).click();
  await page.getByRole("button", { name }).click();
  await settled(page);
}

/** Chooses what to verify. */
export async function ask(page: Page, ...properties: string[]): Promise<void> {
  await page.getByRole("button", { name: "Settings" }).click();
  for (const name of properties) await page.getByRole("checkbox", { name }).check();
  if (!properties.includes("assertions")) await page.getByRole("checkbox", { name: "assertions" }).uncheck();
  await page.keyboard.press("Escape");
  await settled(page);
}

/** Presses Tab, or another key, until an element has the focus. */
export async function reach(page: Page, target: Locator, key = "Tab"): Promise<void> {
  const element = await target.elementHandle();
  for (let presses = 0; !(await page.evaluate((wanted) => wanted === document.activeElement, element)); presses++) {
    assert.ok(presses < 60, `${key} does not lead to ${target.toString()}`);
    await page.keyboard.press(key);
  }
}

/** Requires that an element, and all in it, lies within the width of the screen. */
export async function assertFits(element: Locator): Promise<void> {
  const overflow = await element.evaluate((it) => Math.max(it.scrollWidth - it.clientWidth, it.getBoundingClientRect().right - innerWidth));
  assert.ok(overflow <= 1, `${element.toString()} is ${overflow} px too wide`);
}

/** Saves a picture for people to look at, if SCREENSHOTS names a folder. */
export async function photograph(page: Page, name: string): Promise<void> {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
