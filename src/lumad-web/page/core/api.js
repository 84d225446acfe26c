// Requests to lumad-web. docs/http.md describes them.
import {emit} from "./bus.js";

const PATIENCE_MS = 45000;

export class RequestError extends Error {
  /**
   * @param {number} code the HTTP status, or 0 if no answer came
   * @param {{error?: string, daemon?: boolean, retry_after?: number, undoable?: boolean}} reply
   */
  constructor(code, reply = {}) {
    super(reply.error ?? "");
    this.code = code;
    this.reply = reply;
  }
}

/**
 * The error for a failed request. Also tells the rest of the page what that means for it.
 * @param {number} code
 * @param {any} [reply]
 */
export function failure(code, reply) {
  if (code === 0) emit("unreachable");
  if (code === 401) emit("signed-out");
  return new RequestError(code, reply ?? {});
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @param {number} patience in milliseconds
 */
async function fetchWhole(url, options, patience) {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), patience);
  let response, body;
  try {
    response = await fetch(url, {cache: "no-cache", signal: limit.signal, ...options});
    body = response.headers.get("Content-Type")?.includes("json") ? await response.json() : await response.blob();
  } catch {
    throw failure(0);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok || body.ok === false) throw failure(response.status, body);
  return {body, version: response.headers.get("ETag")};
}

/**
 * Gives the reply's JSON, or a Blob for a picture. Throws a RequestError.
 * @param {string} method
 * @param {string} url
 * @param {unknown} [data]
 * @returns {Promise<any>}
 */
export async function request(method, url, data, patience = PATIENCE_MS) {
  const sent = data === undefined ? {} : {body: JSON.stringify(data), headers: {"Content-Type": "application/json"}};
  return (await fetchWhole(url, {method, ...sent}, patience)).body;
}

/**
 * @param {string} url
 * @returns {Promise<{body: Blob, version: string | null}>}
 */
export function getPicture(url) {
  return fetchWhole(url, {}, PATIENCE_MS);
}

/** @param {string} path below the slide folder */
export function encodePath(path) {
  return path.split("/").map(encodeURIComponent).join("/");
}

/**
 * Leaves out empty values.
 * @param {Record<string, string | number | undefined>} values
 */
export function query(values) {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== "")
    .map(([key, value]) => `${key}=${encodeURIComponent(String(value))}`)
    .join("&");
}
