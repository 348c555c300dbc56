// A view names the data that it needs as it draws. What the last drawing named is kept fresh, and nothing else is fetched.
import { call } from './api.js';

const feeds = new Map();
// A long answer is fetched less often, so that a console costs a large venue no more than a small one.
const bytesPerMillisecond = 100;

let paint;
let frame;

export function start(draw) {
  paint = draw;
  setInterval(poll, 200);
  setInterval(redraw, 1000);
  redrawNow();
}

// A hidden page gets no animation frames, so it does not draw.
export function redraw() {
  frame ??= requestAnimationFrame(redrawNow);
}

export function redrawNow() {
  frame = undefined;
  for (const feed of feeds.values()) feed.wanted = false;
  paint();
  for (const [path, feed] of feeds) {
    if (feed.wanted) continue;
    feed.abort?.abort();
    feeds.delete(path);
  }
  poll();
}

// watch returns {data, failure, heard}. A feed may ask for only what is new, and merge that with what it has.
export function watch(path, { every = 1000, timeout = 10_000, next = () => path, merge = (_, fresh) => fresh } = {}) {
  if (!feeds.has(path)) feeds.set(path, { every, timeout, next, merge, due: 0 });
  return Object.assign(feeds.get(path), { wanted: true });
}

export const live = (path, options) => watch(path, options).data;

// once is for searches, which are fetched again only on request.
export const once = path => watch(path, { every: Infinity, timeout: 120_000 });

export function forget(path) {
  feeds.delete(path);
  redraw();
}

// refresh follows a change. An answer that is on its way may be from before it, so that feed is fetched again too.
export function refresh() {
  for (const feed of feeds.values()) if (feed.every < Infinity) Object.assign(feed, { due: 0, hurry: 2 });
}

export const failures = () => [...feeds.values()].filter(feed => feed.every < Infinity && feed.failure).map(feed => feed.failure);

function poll() {
  if (document.hidden) return;
  for (const feed of feeds.values()) if (!feed.abort && performance.now() >= feed.due) load(feed);
}

async function load(feed) {
  const began = performance.now();
  let pause = feed.every;
  feed.abort = new AbortController();
  try {
    const text = await call('GET', feed.next(feed.data), { signal: AbortSignal.any([feed.abort.signal, AbortSignal.timeout(feed.timeout)]) });
    Object.assign(feed, { data: feed.merge(feed.data, JSON.parse(text)), failure: null, heard: Date.now() });
    pause = Math.max(pause, text.length / bytesPerMillisecond);
  } catch (failure) {
    feed.failure = failure;
  }
  feed.due = began + (feed.hurry-- > 0 ? 1000 : pause) - 100;
  feed.abort = null;
  redraw();
}
