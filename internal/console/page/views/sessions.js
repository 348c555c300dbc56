import { operator } from '../lib/control.js';
import { h } from '../lib/dom.js';
import { live, redraw } from '../lib/feeds.js';
import { count, none, words } from '../lib/format.js';
import { to } from '../lib/route.js';
import { badge, empty, facts, Finder, panel, table } from '../lib/widgets.js';
import { breakerBadge, limitsTable, use } from './limits.js';
import { addSession, sessionControls } from './members.js';

const finder = new Finder(redraw);
const tones = { logged_on: 'good', logged_out: 'dim', disabled: 'warn' };

export const sessionLink = s => to('sessions', { id: s.comp_id });
export const sessionName = s => h('a.strong', { href: sessionLink(s) }, s.comp_id);
export const sessionState = s => [badge(words(s.state), tones[s.state]), s.killed && badge('Killed', 'bad'), s.problem && badge('Misconfigured', 'bad')];

const describe = s => [s.comp_id, s.firm, s.version, words(s.role), words(s.state), s.killed ? 'killed' : '', s.breaker === 'closed' ? '' : 'breaker'].join(' ');

export function sessions({ id }) {
  const all = live('/sessions');
  if (!all) return null;
  const chosen = id && all.find(s => s.comp_id === id);
  const rows = finder.pick(all, describe);
  const budget = kind => [words(kind), s => use(s.limits.find(l => l.limit === kind)), kind !== 'orders' && 'spare'];
  return [
    panel('list', 'Sessions', [finder.tools('Filter sessions'), addSession()],
      table([
        ['CompID', sessionName, 'clip'],
        ['Firm', s => s.firm, 'dim clip'],
        ['State', sessionState],
        ['Role', s => words(s.role), 'dim spare'],
        ['Version', s => s.version, 'dim'],
        ['Address', s => s.address ?? none, 'dim spare'],
        ['Next in', s => count(s.next_in), 'number'],
        ['Next out', s => count(s.next_out), 'number'],
        ...['orders', 'cancels', 'queries', 'in_flight'].map(budget),
        ['Breaker', s => breakerBadge(s.breaker)],
      ], rows, { key: s => s.comp_id, link: sessionLink, selected: s => s === chosen }),
      rows.length === 0 && empty('No session matches.')),
    id && panel('detail', id,
      [chosen && sessionState(chosen), h('a.link', { href: to('messages', { session: id }) }, 'Messages'), h('a.close', { href: to('sessions'), 'aria-label': 'Close' }, '✕')],
      chosen ? detail(chosen) : empty('There is no such session.')),
  ];
}

const detail = s => [
  s.problem && h('p.failure', s.problem),
  facts([
    ['Firm', s.firm], ['Role', words(s.role)], ['Version', s.version], ['Defined by', s.source === 'file' ? 'The configuration' : 'An operator'],
    ['Next in', count(s.next_in)], ['Next out', count(s.next_out)], ['Gateway', s.gateway ?? none], ['Address', s.address ?? none],
    ['Credentials', [s.password && 'Password', s.certificate_name && `Certificate ${s.certificate_name}`].filter(Boolean).join(', ') || 'None'],
    ['Allowed from', s.allow?.join(', ') || 'Anywhere'],
    ['Cancel on disconnect', s.cancel_on_disconnect ? (s.disconnect_grace ? `After ${s.disconnect_grace}` : 'Yes') : 'No'],
    ['Self-trades', words(s.self_trade)],
    s.max_open_orders && ['Most open orders', count(s.max_open_orders)],
    s.changed.length > 0 && ['Changed by operators', s.changed.join(', ')],
  ]),
  operator() && h('div.actions', sessionControls(s, live('/market'))),
  limitsTable(s.limits, l => words(l.limit)),
];
