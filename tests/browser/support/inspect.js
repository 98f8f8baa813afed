// What every page must pass: in light, in dark and on a phone.
import { join } from "node:path";

import axe from "axe-core";

export const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 800 };

/** @typedef {import("playwright-core").Page} Page */

/**
 * Lists the faults of the page as it stands. With `POSTERN_SCREENSHOTS` naming a directory, also saves its three looks there.
 * @param {Page} page
 * @param {string} name
 */
export async function inspect(page, name) {
  await page.locator(".skeleton").first().waitFor({ state: "detached" });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);

  const faults = await barriers(page, { type: "tag", values: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] });
  await save(page, `${name}-light`);

  await page.emulateMedia({ colorScheme: "dark" });
  faults.push(...(await barriers(page, { type: "rule", values: ["color-contrast"] })).map((fault) => `dark: ${fault}`));
  await save(page, `${name}-dark`);
  await page.emulateMedia({ colorScheme: "light" });

  await page.setViewportSize(PHONE);
  const spills = () => [...document.querySelectorAll("html, dialog")].some((box) => box.scrollWidth > box.clientWidth);
  if (await page.evaluate(spills)) faults.push("it scrolls sideways on a phone");
  await save(page, `${name}-phone`);
  await page.setViewportSize(DESKTOP);

  return faults.map((fault) => `${name}: ${fault}`);
}

/** @type {(page: Page, runOnly: import("axe-core").RunOnly) => Promise<string[]>} */
async function barriers(page, runOnly) {
  const run = async (runOnly) => (await window.axe.run({ runOnly, preload: false, resultTypes: ["violations"] })).violations;
  const violations = await page.evaluate(run, runOnly);
  return violations.flatMap(({ nodes }) => nodes.map((node) => `${node.html}: ${node.failureSummary}`));
}

/** @type {(page: Page, name: string) => Promise<void>} */
export async function save(page, name) {
  const directory = process.env.POSTERN_SCREENSHOTS;
  if (!directory) return;
  const fullPage = (await page.getByRole("dialog").count()) === 0;
  await page.screenshot({ path: join(directory, `${name}.png`), fullPage, caret: "initial" });
}
