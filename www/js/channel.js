// The page's two lines to the engine that work while it is busy or dead. Blocked site data takes both away.

/**
 * @param {string} name
 * @returns {BroadcastChannel | undefined}
 */
export function connect(name) {
  try {
    return new BroadcastChannel(name);
  } catch {
    return undefined;
  }
}

/**
 * Takes a lock that is given up when this worker dies, whatever the cause.
 * @param {string} name
 */
export async function hold(name) {
  try {
    await new Promise((held, refused) => navigator.locks.request(name, () => new Promise(held)).catch(refused));
  } catch {
    // Then the page is refused its lock too.
  }
}

/**
 * @param {string} name
 * @param {() => void} act
 */
export async function whenReleased(name, act) {
  try {
    await navigator.locks.request(name, act);
  } catch {
    // A worker that dies in the middle of its work is still noticed, by its silence.
  }
}
