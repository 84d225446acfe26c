// Starts the page, and asks for the password whenever there is no session.
import {request} from "./core/api.js";
import {on} from "./core/bus.js";
import {fill} from "./core/dom.js";
import {refreshSettings} from "./core/settings.js";
import {follow} from "./core/sign.js";
import {sleep} from "./core/tasks.js";
import {empty} from "./parts/widgets.js";
import {startShell} from "./shell.js";
import {signIn} from "./views/sign-in.js";

/** Takes the code that the QR code brought out of the address, where it would stay in the history. */
function takeCode() {
  const code = /^#code=(\d+)$/.exec(location.hash)?.[1];
  if (code) history.replaceState(null, "", location.pathname);
  return code;
}

/** @returns {Promise<Session>} */
async function waitForSession() {
  for (;;) {
    try {
      return await request("GET", "api/session");
    } catch {
      fill(document.body, empty("warning", "Cannot reach the sign", "Check your Wi-Fi. This page keeps trying."));
      await sleep(2000);
    }
  }
}

const code = takeCode();
const session = await waitForSession();
fill(document.body);
if (!session.signed_in) await signIn(session, {code});

let asking = false;
on(["signed-out"], async () => {
  if (asking) return;
  asking = true;
  await signIn({...session, needs_setup: false}, {again: true});
  asking = false;
  follow();
});
startShell(session.host);
follow();
refreshSettings();
