// Now: what is on the screen, the remote control, and what needs a person.
import {on} from "../core/bus.js";
import {drawList, fill, h, setText} from "../core/dom.js";
import {describeProblem} from "../core/problems.js";
import {playlistLabel, sectionsOf, settings} from "../core/settings.js";
import {command, isEmpty, sign} from "../core/sign.js";
import {slideLabel} from "../core/words.js";
import {percentField, radioField, selectField} from "../parts/fields.js";
import {Form} from "../parts/form.js";
import {icon} from "../parts/icons.js";
import {liveScreen} from "../parts/live-screen.js";
import {announce, toastError} from "../parts/toast.js";
import {button, card, heading, notice} from "../parts/widgets.js";

/**
 * @param {Status | null} now
 * @returns {[title: string, detail: string]}
 */
function describe(now) {
  if (!now) return ["Waiting for the sign", ""];
  if (now.state === "off") return ["Screen off", now.power === "off" ? "Until you switch it on" : "By the schedule"];
  if (now.role === "message") return [now.text ?? slideLabel(now.scene ?? ""), now.alert ? "Alert" : "Message"];
  if (now.role !== "slide") return ["Nothing is playing", playlistLabel(now.playlist)];
  const place = now.index ? `${now.index.toLocaleString()} of ${now.count.toLocaleString()} · ` : "";
  return [slideLabel(now.scene ?? ""), place + playlistLabel(now.playlist)];
}

/** @param {Status} now */
function timeLeft(now) {
  if (now.paused) return "Paused";
  if (now.remaining_ms === null || now.state !== "showing" || now.role === "fallback") return "";
  if (now.count < 2 && now.role === "slide") return "";
  const seconds = Math.max(Math.ceil((now.remaining_ms - (performance.now() - sign.statusAt)) / 1000), 0);
  return `Next in ${seconds > 90 ? `${Math.round(seconds / 60)} min` : `${seconds} s`}`;
}

/** @param {{problem: Problem, words: ReturnType<typeof describeProblem>, empty: boolean}} item */
function drawProblem({problem, words: {title, advice, link}, empty}) {
  if (empty && link) {
    const add = h("a", {class: "button primary", href: link[0]}, link[1]);
    return notice("info", "upload", "No slides yet", "Add photos, videos or PDFs, and they play at once.", add);
  }
  const element = notice(
    problem.health === "failing" ? "danger" : "warning",
    "warning",
    title,
    advice,
    link && h("a", {class: "button", href: link[0]}, link[1]),
  );
  if (problem.subject) {
    element
      .querySelector(".words")
      ?.append(
        h(
          "details",
          {},
          h("summary", {}, "Technical details"),
          h("code", {}, `${problem.subject}: ${problem.message}`),
        ),
      );
  }
  return element;
}

function player() {
  const screen = liveScreen();
  const title = h("strong", {dir: "auto"});
  const detail = h("small");
  const left = h("small", {class: "time-left"});
  const step = async (/** @type {string} */ word) => {
    // Without --now, a second tap would wait for the first one's transition.
    await command(word, "--now");
    announce(describe(sign.status).join(", "));
  };
  const pause = button("Pause", () => command(sign.status?.paused ? "resume" : "pause"), {
    icon: "pause",
    kind: "round primary large",
  });
  const steps = [
    button("Previous slide", () => step("prev"), {icon: "previous", kind: "round"}),
    button("Next slide", () => step("next"), {icon: "next", kind: "round"}),
  ];

  /** @param {Status | null} now */
  function draw(now) {
    const [first, second] = describe(now);
    setText(title, first);
    setText(detail, second);
    setText(left, now ? timeLeft(now) : "");
    const label = now?.paused ? "Play" : "Pause";
    if (pause.title !== label) fill(pause, icon(now?.paused ? "play" : "pause"));
    pause.title = pause.ariaLabel = label;
    for (const control of [pause, ...steps])
      control.ariaDisabled = String(!now || now.alert || now.role === "fallback");
  }
  const element = h(
    "section",
    {class: "card player", "aria-label": "On the screen"},
    screen.element,
    h(
      "div",
      {class: "deck"},
      h("div", {class: "words"}, title, h("span", {}, detail, left)),
      h("div", {class: "transport"}, steps[0], pause, steps[1]),
    ),
  );
  return {element, draw, watch: screen.watch};
}

function controls() {
  const form = new Form();
  const scheduled = (/** @type {string} */ key) => sectionsOf("schedule").some(({keys}) => key in keys);
  const power = form.add(
    radioField("power", "Power", [
      ["auto", "By schedule"],
      ["on", "Always on"],
      ["off", "Off"],
    ]),
  );
  const brightness = form.add(percentField("brightness", "Brightness", {min: 5, max: 100, step: 5, unset: "100%"}));
  const automatic = button("Go back to the schedule’s brightness", () => command("brightness", "auto"), {kind: "link"});
  const playlist = form.add(
    selectField(
      "play",
      "What plays",
      () => [
        ["", scheduled("playlist") ? "Follow the schedule" : playlistLabel(settings.playlist)],
        ...(sign.status?.playlists ?? [])
          .filter((name) => scheduled("playlist") || name !== settings.playlist)
          .map((name) => /** @type {[string, string]} */ ([name, playlistLabel(name)])),
      ],
      {describe: playlistLabel},
    ),
  );
  const several = h("small", {class: "muted"});
  const fields = h("div", {class: "stack"}, power, brightness, automatic, playlist, several);

  /** @param {Status} now */
  function draw(now) {
    form.fill({power: now.power, brightness: `${now.brightness}%`, play: now.chosen ?? ""});

    automatic.hidden = now.brightness_mode !== "manual" || !scheduled("brightness");
    playlist.hidden = now.playlists.length < 2;
    const screens = now.displays?.length ?? 1;
    several.hidden = screens < 2;
    setText(several, `This sign has ${screens} screens. The picture is of the first, and the controls work on all.`);
  }

  // Each key of this form is named after the command that sets it.
  fields.addEventListener("change", () =>
    form
      .save(async (changes) => {
        for (const [word, value] of Object.entries(changes)) await command(word, ...(value ? ["--", value] : []));
      })
      .catch(toastError)
      .then(() => sign.status && draw(sign.status)),
  );
  return {element: card("Screen", fields), draw};
}

/** @returns {import("../routes.js").View} */
export function create() {
  const parts = {player: player(), controls: controls()};
  // What keeps the slides off the screen comes first. The rest can wait below the picture.
  const problems = {
    failing: h("div", {class: "stack", role: "status"}),
    warning: h("div", {class: "stack", role: "status"}),
  };
  const current = () => (sign.link === "up" ? sign.status : null);

  function draw() {
    const now = current();
    parts.player.draw(now);
    parts.controls.element.hidden = !now;
    if (now) parts.controls.draw(now);
    for (const [health, list] of Object.entries(problems)) {
      const found = now?.problems.filter((problem) => problem.health === health) ?? [];
      drawList(
        list,
        found.map((problem) => ({problem, words: describeProblem(problem), empty: now !== null && isEmpty(now)})),
        drawProblem,
      );
    }
  }

  const shortcuts = h(
    "div",
    {class: "shortcuts"},
    h("a", {class: "button", href: "#/slides"}, icon("plus"), "Add slides"),
    h("a", {class: "button", href: "#/message"}, icon("message"), "Message"),
  );
  return {
    element: h(
      "div",
      {class: "view"},
      heading("Now"),
      h(
        "div",
        {class: "columns"},
        h("div", {class: "stack"}, problems.failing, parts.player.element, problems.warning),
        h("div", {class: "stack"}, parts.controls.element, shortcuts),
      ),
    ),
    enter(signal) {
      on(["status", "settings"], draw, signal);
      const countdown = setInterval(() => parts.player.draw(current()), 500);
      signal.addEventListener("abort", () => clearInterval(countdown));
      parts.player.watch(signal);
      draw();
    },
  };
}
