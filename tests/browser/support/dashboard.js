// A tab with the dashboard in it. Everything is found as a screen reader would: by role and name.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

import { DESKTOP, inspect } from "./inspect.js";
import { PATIENCE_MS } from "./wait.js";

/** @typedef {import("playwright-core").Locator} Locator */

/** Starts the system's Chromium, or the one that `CHROMIUM` names. */
export function launchChromium() {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const usual = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => directories.map((at) => join(at, name)));
  const executablePath = process.env.CHROMIUM ?? usual.find(existsSync);
  assert.ok(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath });
}

/** What may not have been set up, and so is a 404 with nothing wrong. */
const OPTIONAL = /\/(alert-webhook|model-offer|staff\/model)$/;

export class Dashboard {
  /** @type {string[]} */
  #complaints = [];
  /** @type {Set<number>} */
  #refusals = new Set();

  /** @param {import("playwright-core").Browser} browser */
  static async open(browser) {
    const context = await browser.newContext({ viewport: DESKTOP, reducedMotion: "reduce" });
    context.setDefaultTimeout(PATIENCE_MS);
    return new Dashboard(await context.newPage());
  }

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.#complaints.push(String(error.stack)));
    // Panics and violations of the content security policy end up here too.
    page.on("console", (message) => {
      const status = Number(message.text().match(/^Failed to load resource: .* status of (\d+)/)?.[1]);
      if (status === 404 && OPTIONAL.test(message.location().url)) return;
      if (["error", "warning"].includes(message.type()) && !this.#refusals.has(status)) {
        this.#complaints.push(`${message.text()} (${message.location().url})`);
      }
    });
  }

  /** @param {number[]} statuses with which the server is meant to refuse calls, until the next `takeComplaints` */
  expectRefusals(...statuses) {
    this.#refusals = new Set(statuses);
  }

  /** What the browser has complained of, and what `inspect` has found, since the last call. */
  takeComplaints() {
    this.#refusals.clear();
    return this.#complaints.splice(0);
  }

  /** The open dialog, since nothing behind it can be used, or else the page. */
  get #front() {
    return this.page.locator("dialog[open], body:not(:has(dialog[open]))");
  }

  /** @type {(name: string | RegExp) => Locator} */
  button = (name) => this.#front.getByRole("button", { name, exact: true });
  /** @type {(label: string) => Locator} */
  field = (label) => this.#front.getByLabel(label, { exact: true }).and(this.page.locator("input, select, textarea"));
  /** @type {(name: string | RegExp) => Locator} */
  section = (name) => this.#front.getByRole("region", { name, exact: true });
  /** @type {(text: string | RegExp, within?: Locator) => Locator} a list's item or a table's row */
  row = (text, within = this.#front) => within.locator("li, tr, a.row").filter({ hasText: text }).last();

  /** @type {(name: string | RegExp, within?: Locator) => Promise<void>} */
  press = (name, within = this.#front) => within.getByRole("button", { name, exact: true }).click();
  /** @type {(name: string | RegExp) => Promise<void>} */
  follow = (name) => this.#front.getByRole("link", { name, exact: true }).first().click();
  /** @type {(label: string, text: string) => Promise<void>} */
  fill = (label, text) => this.field(label).fill(text);
  /** @type {(label: string, option: string) => Promise<unknown>} */
  pick = (label, option) => this.field(label).selectOption({ label: option });
  /** @type {(name: string) => Promise<void>} */
  choose = (name) => this.#front.getByRole("radio", { name: new RegExp(`^${name}`) }).check();
  /** @type {(text: string | RegExp, within?: Locator) => Promise<void>} */
  sees = (text, within = this.#front) => within.getByText(text).filter({ visible: true }).first().waitFor();
  /** @type {(text: string | RegExp) => Promise<void>} */
  seesNo = (text) => this.#front.getByText(text).filter({ visible: true }).first().waitFor({ state: "detached" });
  /** @type {(name: string) => Promise<void>} */
  inspect = async (name) => void this.#complaints.push(...(await inspect(this.page, name)));
  closed = () => this.page.getByRole("dialog").waitFor({ state: "detached" });

  /** @param {string} name of a page in the sidebar */
  async goTo(name) {
    await this.page.getByRole("navigation", { name: "Main" }).getByRole("link", { name, exact: true }).click();
    await this.page.getByRole("heading", { level: 1, name }).waitFor();
  }

  /** @param {string} name */
  async createTenant(name) {
    await this.fill("Name", name);
    await this.press("Create tenant");
    await this.sees("Welcome to Postern");
    this.tenant = new URL(this.page.url()).pathname.split("/")[2];
  }

  /**
   * Picks a person or a place by name.
   * @param {string} label
   * @param {string} name
   */
  async find(label, name) {
    await this.fill(label, name.replace("#", ""));
    await this.#front.getByRole("listbox").getByRole("option", { name }).first().click();
  }

  /** @param {Locator} within what shows an avatar, whose image must load and decode */
  async seesPicture(within) {
    const image = within.locator(".avatar img.load").first();
    assert.equal(await image.evaluate((image) => image.naturalWidth), 64);
  }

  /** @param {string} name of a link to a file, whose text is returned */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.follow(name)]);
    return readFile(await file.path(), "utf8");
  }

  /** The secret that the open dialog shows, which is then closed. */
  async takeSecret() {
    await this.sees("it is not shown again");
    const secret = await this.#front.locator("code").textContent();
    await this.press("Done");
    return secret;
  }

  /** Says yes to what the open review opens, and publishes. */
  async publishWidening() {
    await this.field("Yes, open this access").check();
    await this.publish();
  }

  async publish() {
    await this.press("Publish");
    await this.closed();
  }

  /**
   * Calls the open tenant's API with the tab's session, to arrange what a test is not about.
   * @param {string} method
   * @param {string} path
   * @param {object | string} [data] JSON, or a policy
   */
  async call(method, path, data) {
    const url = new URL(`/api/v1/tenants/${this.tenant}${path}`, this.page.url()).href;
    const type = typeof data === "string" ? "application/yaml" : "application/json";
    const response = await this.page.request.fetch(url, { method, data, headers: { "content-type": type, "x-postern-csrf": "1" } });
    assert.ok(response.ok(), `${method} ${path}: ${await response.text()}`);
    return response.text();
  }
}
