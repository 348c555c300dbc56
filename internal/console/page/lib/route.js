import { query } from './api.js';

// A place is #view?name=value, so that the Back button and bookmarks work.
export const to = (view, params = {}) => '#' + view + query(params);

export function here() {
  const [view, ...params] = location.hash.slice(1).split('?');
  return { view, params: Object.fromEntries(new URLSearchParams(params.join('?'))) };
}
