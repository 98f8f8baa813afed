// A file of its own, because the content security policy allows no inline script.
import start from "/assets/postern.js";

const splash = /** @type {HTMLElement} */ (document.getElementById("splash"));
try {
  await start();
  splash.remove();
} catch (error) {
  splash.textContent = "The dashboard could not be loaded. Reload the page to try again.";
  throw error;
}
