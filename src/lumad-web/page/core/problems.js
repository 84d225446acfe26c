// The daemon's problems (docs/health.md), as what is wrong and what to do.
import {folderOfPlaylist, playlistLabel} from "./settings.js";
import {folderOf, sentence, slideLabel} from "./words.js";

const ASK = "Ask whoever installed the sign.";
export const OFFICE_ADVICE = "The sign cannot open office documents. Save it as a PDF, and add that.";
export const ZIP_ADVICE = "The sign cannot open zip files. Unpack it, and add the files that were in it.";

/** @type {[RegExp, string][]} */
const FILE_CAUSES = [
  [/`exclude`/, "Whoever installed the sign has left it out."],
  [/Live Photo/, "It is the moving part of a Live Photo. Only the photo plays."],
  [/slides\.ini/, "It is left out, because its days or dates were written by hand and have a mistake."],
  [/or zip file/, "The sign cannot open it. Unpack a zip file, or save a document as a PDF, and add that."],
  [/PowerPoint|Office|OpenDocument/, OFFICE_ADVICE],
  [/export it as PNG/, "The sign cannot open this kind of file. Save it as a JPEG or PNG, and add that."],
  [/password/, "It is locked with a password. Save a copy without one, and add that."],
  [/drop/, "It is too much for this sign to play smoothly. Save it at a smaller size."],
  [/sound file|web page|not a picture/, "It is not a picture, a video or a PDF."],
  [/incomplete|empty|damaged|cut short/, "It is damaged, or only part of it arrived. Add it again from the original."],
  [/too large|too many|limit|memory/, "It is too large for this sign. Save it at a smaller size, and add that."],
  [/Permission denied|unreadable/, "The sign is not allowed to read it. Delete it, and add it again from this page."],
  [/No such file/, "It is no longer there."],
];

/** @param {string} cause why a file cannot play, in the daemon's words */
export function fileAdvice(cause) {
  return (
    FILE_CAUSES.find(([pattern]) => pattern.test(cause))?.[1] ??
    `${sentence(cause)} Try saving it again as a JPEG, MP4 or PDF.`
  );
}

/**
 * @param {Problem} problem
 * @returns {{title: string, advice: string, link?: [href: string, label: string]}}
 */
export function describeProblem({kind, subject, message}) {
  const name = `“${slideLabel(subject)}”`;
  if (!subject && /^and \d+ more$/.test(message))
    return {title: `${sentence(message).slice(0, -1)} like these`, advice: ""};
  switch (kind) {
    case "display":
      return {
        title: "No picture is reaching the screen",
        advice: "Check that the screen is switched on, and its cable is in at both ends.",
      };
    case "playlist":
      return {
        title: `There is nothing to show in “${playlistLabel(subject)}”`,
        link: [`#/slides/${encodeURIComponent(folderOfPlaylist(subject))}`, "Go to Slides"],
        advice: "Add a slide, or check that your slides are switched on and within their days and dates.",
      };
    case "folder":
      return {
        title: `The folder ${name} cannot be opened`,
        advice: "If it is on a USB stick or a network drive, check that this is plugged in and switched on.",
      };
    case "file":
      return {
        title: `${name} does not play properly`,
        advice: fileAdvice(message),
        link: [`#/slides/${encodeURIComponent(subject.replace(/#page=\d+$/, ""))}`, "Find it"],
      };
    case "message":
      return {title: "A message cannot be shown", advice: "Put it up again.", link: ["#/message", "Go to Message"]};
    case "mask":
      return {
        title: `The transition ${name} cannot be used`,
        advice: "The slides fade instead. Choose another, or add it again.",
        link: ["#/transitions", "Go to Transitions"],
      };
    case "overlay":
      return {
        title: `The overlay ${name} cannot be shown`,
        advice: "Open it, and choose its picture or words again.",
        link: ["#/overlays", "Go to Overlays"],
      };
    case "setting":
      if (/slides\.ini:/.test(subject) && /there is no transition/.test(message)) {
        return {
          title: "A slide’s own transition has been removed",
          advice: "It plays with the usual one. Open that slide, and choose another transition.",
          link: [`#/slides/${encodeURIComponent(`${folderOf(subject)}/`)}`, "Go to Slides"],
        };
      }
      if (/slides\.ini:/.test(subject)) {
        return {
          title: `Line ${subject.split(":").pop()} of the hand-written slide settings has a mistake`,
          advice: "If that stops a slide, it is marked under Slides. Tell whoever wrote the file slides.ini.",
          link: [`#/slides/${encodeURIComponent(`${folderOf(subject)}/`)}`, "Go to Slides"],
        };
      }
      return {
        title: "A setting has a mistake",
        advice: `The sign plays without it. ${ASK}`,
      };
    case "clock":
      return {
        title: "The sign’s clock may be wrong",
        advice:
          "So the schedule does not dim the screen or switch it off. " +
          "Connect it to the internet, and it sets its own clock. Without internet, ask whoever installed it.",
      };
    case "state-file":
      return {
        title: "The sign cannot remember its place",
        advice:
          "After a power cut it starts from the beginning. " +
          "Its storage may be full: delete slides that you no longer need.",
      };
    case "play-log":
      return {
        title: "The record of what has played cannot be kept",
        advice: "The sign’s storage may be full. Delete slides that you no longer need.",
      };
    case "cec":
      return {
        title: "The sign cannot switch the TV on and off",
        advice: "Look in the TV’s menu for HDMI control, also called CEC, and switch that on.",
      };
    case "sound":
      return {
        title: "Videos play without their sound",
        advice: "Check that the screen or the speakers are plugged in and switched on.",
      };
    default:
      return {title: "Something needs a look", advice: `${sentence(message)} ${ASK}`};
  }
}
