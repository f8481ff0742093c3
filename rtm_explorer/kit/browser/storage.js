// The browser's storage. In a frame of another site it may be forbidden, and then lasts for the page.

/**
 * @param {"localStorage" | "sessionStorage"} kind
 * @returns {Record<string, string>}
 */
export function storage(kind) {
  try {
    return window[kind];
  } catch {
    return {};
  }
}
