import { query } from '../lib/api.js';
import { chart, legend } from '../lib/chart.js';
import { h } from '../lib/dom.js';
import { live } from '../lib/feeds.js';
import { clock, compact, count, decimal, duration, none, size, words } from '../lib/format.js';
import { to } from '../lib/route.js';
import { badge, panel, table } from '../lib/widgets.js';
import { bookOf, ladder, lastPrice, pinned, sideTone } from './book.js';
import { cutovers, shards } from './cluster.js';
import { breakerBadge, use } from './limits.js';
import { sessionLink, sessionName, sessionState } from './sessions.js';
import { stateBadge } from './trading.js';

// The last few seconds are asked for again, since a gateway may report its share of them late.
const stats = {
  next: (known = []) => '/stats' + query({ since: known.at(-4)?.time }),
  merge: (known = [], fresh) => [...known.filter(s => !fresh.length || Date.parse(s.time) < Date.parse(fresh[0].time)), ...fresh].slice(-300),
};

const throughput = [
  { name: 'Requests', tone: 'info', value: s => s.requests, area: true },
  { name: 'Trades', tone: 'good', value: s => s.trades, area: true },
  { name: 'Rejects', tone: 'bad', value: s => s.rejects },
  { name: 'Throttled', tone: 'warn', value: s => s.throttled },
];
const latency = [
  { name: 'p99', tone: 'accent', value: s => s.p99_ms || null, area: true },
  { name: 'p50', tone: 'info', value: s => s.p50_ms || null },
];

export function overview() {
  const points = (live('/stats', stats) ?? []).map(s => ({ ...s, time: Date.parse(s.time) }));
  const [status, market, sessions] = [live('/status'), live('/market'), live('/sessions')];
  const marks = (live('/cutovers') ?? []).filter(c => c.kind !== 'start').map(c => ({ time: Date.parse(c.time), label: words(c.kind) })).reverse();
  const plot = (name, title, series, format) => panel(name, title, legend(series), chart({ name: title, points, series, format, marks }));
  return [
    tiles(points.at(-1), market, sessions),
    plot('throughput', 'Throughput, a second', throughput, compact),
    plot('latency', 'Latency, request to answer', latency, duration),
    h('div.books', market && pinned(market.instruments).map(card)),
    sessions && busiest(sessions),
    h('div.side', alerts(), status && shards(status), cutovers(clock)),
  ];
}

function tiles(second = {}, market, sessions) {
  const tile = (name, value, note) => h('div.tile', h('span.dim', name), h('div', h('strong', value), h('span.dim', note)));
  const some = (name, all, test) => tile(name, count(all?.filter(test).length), all && `of ${count(all.length)}`);
  return h('div.tiles',
    tile('Requests', count(second.requests), '/s'),
    tile('Reports', count(second.reports), '/s'),
    tile('Trades', count(second.trades), '/s'),
    tile('Latency p50', ...duration(second.p50_ms || null).split(' ')),
    tile('Latency p99', ...duration(second.p99_ms || null).split(' ')),
    some('Sessions logged on', sessions, s => s.state === 'logged_on'),
    some('Instruments open', market?.instruments, i => i.state === 'open'));
}

function card(instrument) {
  const { symbol, state, tick, lot } = instrument;
  const book = bookOf(instrument);
  return h('section.panel.card', { key: symbol, 'aria-label': symbol },
    h('header', h('h2', h('a', { href: to('markets', { symbol }) }, symbol)), state === 'open' ? lastPrice(instrument, book) : stateBadge(state)),
    h('div.body', ladder(instrument, book, { levels: 6 })),
    h('div.prints', book?.trades.slice(0, 3).map(t =>
      h('div', h('span.dim', clock(t.time)), h('span', size(t.quantity, lot)), h('span', { class: sideTone(t) }, decimal(t.price, tick))))));
}

const fullest = s => s.limits.filter(l => !l.breaker).reduce((most, l) => (l.used > (most?.used ?? -1) ? l : most), null);

// Sessions in trouble come first. The order does not follow small changes in use, which would shuffle it every second.
function busiest(sessions) {
  const rank = s => (s.breaker !== 'closed' || s.killed || s.problem ? 3 : fullest(s)?.used >= 0.8 ? 2 : s.state === 'logged_on' ? 1 : 0);
  const shown = sessions.toSorted((a, b) => rank(b) - rank(a)).slice(0, 20);
  return panel('members', 'Sessions', h('a.link', { href: to('sessions') }, `All ${count(sessions.length)}`), table([
    ['CompID', sessionName, 'clip'],
    ['Firm', s => s.firm, 'dim clip'],
    ['State', sessionState],
    ['Version', s => s.version, 'dim'],
    ['Address', s => s.address ?? none, 'dim'],
    ['Next in', s => count(s.next_in), 'number'],
    ['Next out', s => count(s.next_out), 'number'],
    ['Fullest limit', s => use(fullest(s))],
    ['Breaker', s => breakerBadge(s.breaker)],
  ], shown, { key: s => s.comp_id, link: sessionLink }));
}

function alerts() {
  const all = live('/alerts');
  const most = 50;
  return panel('alerts', 'Alerts', all?.length > 0 && h('span.dim', count(all.length)),
    all?.length === 0 && h('div.calm', h('span.good', '✓'), 'Nothing needs attention'),
    all?.slice(0, most).map(a => h('div.alert',
      h('div', badge(words(a.severity), a.severity === 'critical' ? 'bad' : 'warn'), h('strong', a.subject), h('span.dim', a.node)),
      h('p', a.text))),
    all?.length > most && h('p.empty', `And ${count(all.length - most)} more.`));
}
