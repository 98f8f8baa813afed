// Telegram and personal links put their proof in the URL's fragment, which no server sees. This posts it.
const fragment = new URLSearchParams(location.hash.slice(1));
const form = document.forms[0];
form.elements.proof.value = fragment.get("tgWebAppData") ?? fragment.get("pass") ?? "";
history.replaceState(null, "", location.pathname);
form.submit();
