// Who gets in: the password, the devices that are signed in, and tokens for other programs.
import {request, RequestError} from "../../core/api.js";
import {drawList, fill, h} from "../../core/dom.js";
import {explain} from "../../core/errors.js";
import {sign} from "../../core/sign.js";
import {askFirst, Dialog} from "../../parts/dialog.js";
import {labelled, passwordBox, textField} from "../../parts/fields.js";
import {toast} from "../../parts/toast.js";
import {button, card, errorLine, rowBody, tile} from "../../parts/widgets.js";

/** @type {[RegExp, string][]} */
const DEVICES = [
  [/iPhone/, "iPhone"],
  [/iPad/, "iPad"],
  [/Android/, "Android"],
  [/Windows/, "Windows"],
  [/Macintosh/, "Mac"],
  [/CrOS/, "Chromebook"],
  [/Linux/, "Linux"],
];
/** @type {[RegExp, string][]} Each also claims to be those that follow it. */
const BROWSERS = [
  [/Edg\w*\//, "Edge"],
  [/SamsungBrowser/, "Samsung Internet"],
  [/Firefox|FxiOS/, "Firefox"],
  [/Chrome|CriOS/, "Chrome"],
  [/Safari/, "Safari"],
];

/** @param {string} agent a browser's User-Agent */
function deviceName(agent) {
  const [device, browser] = [DEVICES, BROWSERS].map((known) => known.find(([pattern]) => pattern.test(agent))?.[1]);
  return browser && device ? `${browser} on ${device}` : (browser ?? device ?? "Unknown device");
}

/** @param {Login} login */
function describeLogin({id, kind, name, address, last_used: used, current}) {
  const when = new Date(used * 1000).toLocaleString(undefined, {dateStyle: "medium", timeStyle: "short"});
  const detail = current
    ? "This device"
    : used
      ? `Last used ${when}${address ? ` from ${address}` : ""}`
      : "Never used";
  return {id, kind, current, detail, name: kind === "token" ? name : deviceName(name)};
}

/** @param {() => unknown} done */
function changePassword(done) {
  const dialog = new Dialog("Change the password");
  const old = passwordBox("Present password", "current-password");
  const fresh = passwordBox("New password", "new-password");
  old.input.autofocus = true;
  dialog.show(
    [
      h("input", {type: "text", autocomplete: "username", value: sign.status?.host, hidden: true}),
      old.element,
      fresh.element,
      h("p", {class: "muted"}, "Every other device will be signed out."),
    ],
    [
      dialog.cancel(),
      dialog.submit("Change password", async () => {
        if ([...fresh.input.value].length < 8) throw new Error("The new password needs at least 8 characters.");
        await request("POST", "api/password", {old: old.input.value, new: fresh.input.value}).catch((error) => {
          throw error instanceof RequestError && error.code === 403
            ? new Error("That is not the present password.")
            : error;
        });
        toast("The password has been changed.");
        done();
      }),
    ],
  );
}

/** @param {string} token */
function showToken(token) {
  const dialog = new Dialog("Your new token");
  const box = h("input", {type: "text", class: "token", readonly: true, value: token});
  box.addEventListener("focus", () => box.select());
  const copy = button(
    "Copy",
    async () => {
      box.select();
      await navigator.clipboard.writeText(token);
      fill(copy, "Copied");
    },
    {kind: "primary", report: () => fill(dialog.error, "It is selected. Copy it with your browser’s own Copy.")},
  );
  dialog.show(
    [labelled("Token", box, "Copy it now: it is shown only once. Keep it as safe as the password.")],
    [dialog.cancel("Done"), copy],
  );
}

/** @param {() => unknown} done */
function newToken(done) {
  const dialog = new Dialog("New token");
  const field = textField("name", "What is it for?", {
    hint: "Such as “till” or “doorbell”.",
    attributes: {autofocus: true},
  });
  dialog.show(
    [field.element],
    [
      dialog.cancel(),
      dialog.submit("Make token", async () => {
        if (!field.get().name) throw new Error("Give it a name.");
        const {token} = await request("POST", "api/tokens", field.get());
        dialog.closed.then(() => showToken(token));
        done();
      }),
    ],
  );
}

export function access() {
  const lists = {browser: h("ul", {class: "rows"}), token: h("ul", {class: "rows"})};
  const error = errorLine();
  const others = button("Sign out all others", async () => {
    await request("DELETE", "api/sessions");
    await load();
    toast("Every other device has been signed out.");
  });
  others.hidden = true;

  /** @param {ReturnType<typeof describeLogin>} login */
  function drawLogin({id, kind, name, detail, current}) {
    const end = () => request("DELETE", `api/sessions/${encodeURIComponent(id)}`).then(load);
    const action =
      kind === "token"
        ? button(
            "Remove",
            () =>
              askFirst(`Remove “${name}”?`, "Whatever uses this token can no longer reach the sign.", "Remove", end),
            {kind: "quiet destructive", spoken: `Remove ${name}`},
          )
        : button("Sign out", current ? () => request("POST", "api/logout").then(() => location.reload()) : end, {
            kind: "quiet destructive",
            spoken: `Sign out ${current ? "this device" : name}`,
          });
    return h("li", {class: "row"}, rowBody(tile(kind === "token" ? "key" : "phone"), name, detail), action);
  }

  async function load() {
    try {
      /** @type {Login[]} */
      const logins = (await request("GET", "api/sessions")).sessions;
      logins.sort((a, b) => Number(b.current) - Number(a.current) || b.last_used - a.last_used);
      for (const [kind, list] of Object.entries(lists)) {
        drawList(list, logins.filter((login) => login.kind === kind).map(describeLogin), drawLogin);
      }
      others.hidden = lists.browser.children.length < 2;
      fill(error);
    } catch (cause) {
      fill(error, explain(cause));
    }
  }

  const element = h(
    "div",
    {class: "stack"},
    card(
      "Password and devices",
      error,
      lists.browser,
      h(
        "div",
        {class: "buttons"},
        button("Change the password", () => changePassword(load), {icon: "lock"}),
        others,
      ),
    ),
    card(
      "Other programs",
      h("p", {class: "muted"}, "A token lets a till, a script or a monitor use this sign without the password."),
      lists.token,
      h(
        "div",
        {class: "buttons"},
        button("New token", () => newToken(load), {icon: "plus"}),
      ),
    ),
  );
  return {element, load};
}
