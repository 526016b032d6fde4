// Tells Superstep's responses from those of whatever else may come to live at its address.

/** index.html has it in its first tag, and the service worker has it here. */
const MARK = "data-superstep-page";

/**
 * Leaves the response unread.
 * @param {Response} response
 * @param {number} within How many characters to look through. Another program's page may be a stream without end.
 */
export async function isOurs(response, within = 1024) {
  const reader = response.ok && response.clone().body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) return false;
  let start = "";
  while (start.length < within && !start.includes(MARK)) {
    const { value, done } = await reader.read();
    if (done) break;
    start += value;
  }
  reader.cancel();
  return start.includes(MARK);
}
