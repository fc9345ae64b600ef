// Where the person is, as the address says it: #inbox?tenant=acme.

export function currentRoute() {
  const [view = "", query] = location.hash.slice(1).split("?", 2);
  return { view, tenant: new URLSearchParams(query).get("tenant") ?? undefined };
}

/**
 * @param {string} view
 * @param {string} tenant Empty for the baseline.
 */
export function linkTo(view, tenant) {
  return `#${view}?${new URLSearchParams({ tenant }).toString()}`;
}
