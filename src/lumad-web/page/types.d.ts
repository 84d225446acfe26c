// The shapes of lumad-web's replies, for the type check. docs/http.md describes them.

/** Keys and their values, as in an ini file. */
type Values = Record<string, string>;
/** Keys to set, with null for those to unset. */
type Changes = Record<string, string | null>;

interface Session {
  signed_in: boolean;
  needs_setup: boolean;
  host: string;
}

interface Login {
  id: string;
  kind: "browser" | "token";
  name: string;
  address: string;
  last_used: number;
  current: boolean;
}

interface Problem {
  kind: string;
  subject: string;
  message: string;
  health: "warning" | "failing";
}

interface Status {
  state: "starting" | "showing" | "transition" | "covered" | "off" | "released" | "no-display";
  role: "slide" | "message" | "fallback" | null;
  scene: string | null;
  text: string | null;
  alert: boolean;
  paused: boolean;
  power: "on" | "off" | "auto";
  brightness: number;
  brightness_mode: "auto" | "manual";
  playlist: string;
  chosen: string | null;
  playlists: string[];
  index: number;
  count: number;
  total: number;
  remaining_ms: number | null;
  display: {width: number; height: number; rotate: number} | null;
  displays?: unknown[];
  overlays: {name: string; mode: "auto" | "on" | "off"; visible: boolean; text: string | null}[];
  health: "ok" | "warning" | "failing";
  problems: Problem[];
  local_time: string;
  version: string;
  host: string;
}

interface Section {
  kind: "display" | "playlist" | "schedule" | "overlay" | "transition";
  name: string;
  fixed: boolean;
  keys: Record<string, {value: string; fixed: boolean}>;
}

interface Settings {
  loaded: boolean;
  /** Why the last attempt to fetch them failed. */
  error?: unknown;
  writable: boolean;
  reason?: string;
  playlist: string;
  sections: Section[];
}

interface Edit {
  kind: Section["kind"];
  name: string;
  set?: Changes;
  create?: boolean;
  remove?: boolean;
  /** The section of its kind that it goes before; null for the end. */
  before?: string | null;
}

interface Folder {
  name: string;
  path: string;
  url: string;
}

interface Slide extends Folder {
  position: number;
  size: number;
  kind: "picture" | "video" | "pdf";
  thumbnail: string | null;
  keys: Values;
  inherited: Values;
  mistakes: Values;
  problem: string | null;
}

interface Listing {
  root: string;
  folder: string;
  writable: boolean;
  free: number;
  total: number;
  offset: number;
  order: string;
  keys: Values;
  inherited: Values;
  errors: string[];
  folders: Folder[];
  slides: Slide[];
}

interface Transition {
  name: string;
  builtin: boolean;
  preview: string;
  still: string;
}
