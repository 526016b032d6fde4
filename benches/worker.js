// Times the engine, or graphology, in a web worker. It answers each request with one message.

import { DirectedGraph } from "graphology";
import exported from "graphology-metrics/centrality/pagerank.js";
import init, { BenchCase, EngineHost, initThreadPool } from "./bench.js";

const UPDATES = 30;
// The package is CommonJS, but its types are written as if it were a module.
const pagerank = /** @type {typeof exported.default} */ (/** @type {unknown} */ (exported));

/** @type {BenchCase} */
let current;

/** The same graph, as graphology holds it. */
function copied(/** @type {BenchCase} */ ours) {
  const [graph, ends] = [new DirectedGraph(), ours.ends()];
  for (const v of ours.values().keys()) graph.addNode(v);
  for (let i = 0; i < ends.length; i += 2) graph.addEdge(ends[i], ends[i + 1]);
  return graph;
}

const requests = {
  /** As the page's worker starts: with no pool for one thread. */
  async start(/** @type {number} */ threads) {
    await init();
    if (threads > 1) await initThreadPool(threads);
    new EngineHost("bench", () => {});
  },

  load(/** @type {string} */ program, /** @type {string} */ recipe) {
    current = BenchCase.generated(program, recipe);
    return current.digest();
  },

  seconds: (/** @type {boolean} */ general) => current.seconds(general),

  /** graphology shares out a sink's rank, so it is held to `pagerank-ldbc`. */
  checkGraphology(/** @type {string} */ recipe) {
    const ours = BenchCase.generated("pagerank-ldbc", recipe);
    const ranks = ours.values();
    const theirs = pagerank(copied(ours), { getEdgeWeight: null, tolerance: 1e-10 / ranks.length });
    if (!ranks.every((rank, v) => Math.abs(theirs[v] / rank - 1) < 1e-5)) throw new Error("the ranks differ");
  },

  timeGraphology() {
    const [graph, started] = [copied(current), performance.now()];
    // The only way to a fixed number of updates is a tolerance that is never met, for which it throws.
    try {
      pagerank(graph, { getEdgeWeight: null, tolerance: 0, maxIterations: UPDATES });
    } catch (error) {
      if (!String(error).includes("failed to converge")) throw error;
    }
    return (performance.now() - started) / 1000;
  },
};

self.onmessage = async (
  /** @type {MessageEvent<[keyof typeof requests, ...unknown[]]>} */ { data: [name, ...args] },
) => {
  try {
    postMessage({ answer: await Reflect.apply(requests[name], requests, args) });
  } catch (error) {
    postMessage({ error: `${name}: ${error}` });
  }
};
