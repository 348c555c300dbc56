import { query } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { once } from '../lib/feeds.js';
import { count, countOf, stamp, visible, words } from '../lib/format.js';
import { to } from '../lib/route.js';
import { empty, panel, table } from '../lib/widgets.js';
import { csvButton, decoded, gist, pending, Picker, searchForm } from './search.js';

const picker = new Picker();
const most = 1000;

const time = (name, label) => ({
  name, label, placeholder: 'YYYY-MM-DD hh:mm:ss', title: 'A date, such as 2027-01-04, or with a time, such as 2027-01-04 09:30',
  pattern: '\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?)?',
});
const fields = [
  { name: 'session', label: 'Session' },
  { name: 'id', label: 'ClOrdID or OrderID' },
  { name: 'symbol', label: 'Symbol' },
  { name: 'type', label: 'MsgType', placeholder: 'Such as D or 8' },
  { name: 'text', label: 'Containing' },
  time('from', 'From, UTC'),
  time('to', 'Before, UTC'),
];

const rfc3339 = text => text && text.replace(' ', 'T') + '0000-00-00T00:00:00'.slice(text.length) + 'Z';

export function messages(params) {
  const terms = { ...Object.fromEntries(fields.map(f => [f.name, params[f.name]])), from: rfc3339(params.from), to: rfc3339(params.to), partial: params.partial };
  const path = '/messages' + query({ ...terms, limit: params.limit });
  const result = once(path);
  const { messages: found = [], more } = result.data ?? {};
  const chosen = picker.pick(found, message => message);
  const extent = more ? `The newest ${count(found.length)}` : countOf(found.length, 'message');
  return [
    searchForm('messages', params, path, fields, 'Search'),
    panel('results', 'Messages',
      found.length > 0 && [
        h('span.dim', extent),
        more && found.length < most && h('a.link', { href: to('messages', { ...params, limit: most }) }, `Show ${count(most)}`),
        csvButton('/messages' + query({ ...terms, format: 'csv' }), 'messages.csv'),
      ],
      pending(result) || (found.length === 0 ? empty('No message matches.') : table([
        ['Time', m => stamp(m.time), 'dim'],
        ['Session', m => visible(m.session), 'strong clip'],
        ['Way', m => h('span', { class: { in: 'info', out: 'accent' }[m.direction] ?? 'warn' }, words(m.direction))],
        ['Seq', m => (m.seq > 0 ? count(m.seq) : ''), 'number dim'],
        ['Type', m => visible(m.name || m.type), 'clip'],
        ['Summary', gist, 'rest'],
      ], found, picker.options))),
    decoded(chosen),
  ];
}
