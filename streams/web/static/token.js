// Takes the token from the worker's link, or asks for it.
import { call, token } from "./api.js";
import { $ } from "./dom.js";
import { said, t } from "./language.js";

const dialog = $("#token-dialog");
const form = dialog.querySelector("form");

/** Not with URLSearchParams, which would read a + as a space. */
function tokenOfLink(link) {
  const written = link.match(/#token=(.+)/)?.[1];
  try {
    return written && decodeURIComponent(written);
  } catch {
    return written;
  }
}

function takeTokenFromLink() {
  const found = tokenOfLink(location.hash);
  if (!found) return;
  token.set(found);
  history.replaceState(null, "", location.pathname);
}

export function askForToken(complaint) {
  if (!dialog.open) {
    form.reset();
    form.querySelector(".error").textContent = "";
    dialog.showModal();
  }
  if (complaint) form.querySelector(".error").textContent = complaint;
}

/** Say so, rather than leave the reviewer to find out at the first decision. */
export function dropRefusedToken(refused) {
  if (!refused || refused !== token.get()) return;
  token.forget();
  askForToken(t("The token of your link is not this worker's. A worker makes up a new one each time it starts."));
}

takeTokenFromLink();
addEventListener("hashchange", () => {
  takeTokenFromLink();
  dialog.close();
});
$("#unlock").onclick = () => askForToken();
form.querySelector("[type=button]").onclick = () => {
  dialog.dispatchEvent(new Event("cancel")); // as Esc does
  dialog.close();
};
form.onsubmit = async (event) => {
  event.preventDefault();
  const typed = form.elements.token.value.trim();
  const bearer = tokenOfLink(typed) ?? typed;
  const status = await call("GET", "api/status", undefined, { bearer }).catch((error) => ({ error }));
  if (status.authorized) {
    token.set(bearer);
    dialog.close();
  } else {
    const isWrong = !status.error || /missing or wrong/.test(status.error.cause);
    form.querySelector(".error").textContent = isWrong ? t("That is not the token.") : said(status.error.message);
  }
};
