// Splits a call's input into its members. JSON.parse would round long numbers and drop a key
// that is given twice, and a reviewer must see what the tool will get.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s"{}[\],:]+/g;
/** Deeper values are indented no further, so that they stay in sight. */
const DEEPEST_INDENT = 12;

/** @typedef {{name: string, value: string, isText: boolean}} Member */

/**
 * The members of a JSON object, in order. A value that is no string is given as indented JSON.
 * @param {string} json
 * @returns {Member[] | undefined} Nothing if it is no whole object, as when it was cut.
 */
export function members(json) {
  if (!isObject(json)) return undefined;
  const found = [];
  /** @type {string[]} */
  let tokens = [];
  let depth = 0;
  for (const [token] of json.trim().slice(1, -1).matchAll(TOKEN)) {
    if (token === "," && depth === 0) {
      found.push(member(tokens));
      tokens = [];
    } else {
      depth += nesting(token);
      tokens.push(token);
    }
  }
  if (tokens.length > 0) found.push(member(tokens));
  return found;
}

/** @param {string} json */
function isObject(json) {
  try {
    JSON.parse(json);
    return json.trimStart().startsWith("{");
  } catch {
    return false;
  }
}

/** @param {string[]} tokens A name, a colon and a value. */
function member([name = '""', , ...value]) {
  const [first = ""] = value;
  const isText = first.startsWith('"');
  return { name: unquote(name), value: isText ? unquote(first) : indented(value), isText };
}

/** @param {string} token */
function unquote(token) {
  return String(JSON.parse(token));
}

/** @param {string} token */
function nesting(token) {
  if (token === "{" || token === "[") return 1;
  return token === "}" || token === "]" ? -1 : 0;
}

/** @param {string[]} tokens */
function indented(tokens) {
  let text = "";
  let depth = 0;
  let previous = "";
  for (const token of tokens) {
    const follows = nesting(previous) > 0;
    const closes = nesting(token) < 0;
    if (closes) depth -= 1;
    // An empty list or object stays on one line.
    if (previous === "," || follows !== closes) text += "\n" + "  ".repeat(Math.min(depth, DEEPEST_INDENT));
    if (previous === ":") text += " ";
    // Escapes such as \u0061 are undone, so that a letter cannot hide in one.
    text += token.startsWith('"') ? JSON.stringify(unquote(token)) : token;
    if (nesting(token) > 0) depth += 1;
    previous = token;
  }
  return text;
}
