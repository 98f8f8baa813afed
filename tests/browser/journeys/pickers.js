// The policy's forms, as someone uses them.
/** @typedef {import("../support/dashboard.js").Dashboard} Dashboard */

/** @type {(tab: Dashboard, label: string, text: string) => Promise<void>} types into a field, and presses Enter */
export async function enter(tab, label, text) {
  await tab.fill(label, text);
  await tab.field(label).press("Enter");
}

/** @type {(tab: Dashboard, label: string, name: string) => Promise<void>} searches a picker, and takes what it finds */
export async function find(tab, label, name) {
  await tab.fill(label, name);
  await tab.page.getByRole("listbox").getByRole("option", { name }).first().click();
}

/** @type {(tab: Dashboard) => Promise<void>} */
export async function saveToDraft(tab) {
  await tab.press("Save to the draft");
  await tab.closed();
}
