// Times as a distance from now, such as "3 min ago".

import { h } from "./dom.js";

/** @param {string} [time] In RFC 3339. */
export function relativeTime(time) {
  if (!time) return undefined;
  return h("time", { dateTime: time, title: new Date(time).toLocaleString() }, distance(time));
}

export function keepTimesCurrent() {
  setInterval(() => {
    for (const element of document.querySelectorAll("time")) {
      const text = distance(element.dateTime);
      if (element.textContent !== text) element.textContent = text;
    }
  }, 1000);
}

/** @param {string} time */
function distance(time) {
  const ahead = (Date.parse(time) - Date.now()) / 1000;
  const seconds = Math.abs(ahead);
  if (seconds < 5) return "now";
  let amount = `${Math.round(seconds / 3600)} h`;
  if (seconds < 90 * 60) amount = `${Math.round(seconds / 60)} min`;
  if (seconds < 60) amount = `${Math.floor(seconds)} s`;
  return ahead > 0 ? `in ${amount}` : `${amount} ago`;
}
