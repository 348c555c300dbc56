import { at, query } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { once } from '../lib/feeds.js';
import { countOf, stampMicros, visible, words } from '../lib/format.js';
import { badge, empty, panel, table } from '../lib/widgets.js';
import { csvButton, decoded, gist, pending, Picker, searchForm } from './search.js';

const picker = new Picker();

const fields = [
  { name: 'id', label: 'ClOrdID or OrderID', required: true },
  { name: 'session', label: 'Session', placeholder: 'If several have used the ClOrdID' },
];

const tone = what => (/trade/.test(what) ? 'good' : /reject|refus|bust/.test(what) ? 'bad' : /cancel|expir/.test(what) ? 'warn' : /received|sent/.test(what) ? 'dim' : 'info');

export function orders(params) {
  const { id, session, partial } = params;
  const path = format => at`/orders/${id}/timeline` + query({ session, partial, format });
  const result = id && once(path());
  const steps = result?.data ?? [];
  const chosen = picker.pick(steps, step => step.message);
  return [
    searchForm('orders', params, path(), fields, 'Trace'),
    panel('results', 'Timeline', steps.length > 0 && [h('span.dim', countOf(steps.length, 'step')), csvButton(path('csv'), 'timeline.csv')],
      !id ? empty('Give an order’s ID to see its life, from its arrival to its last report.') : pending(result) || table([
        ['Time', s => stampMicros(s.time), 'dim'],
        ['Step', s => badge(words(s.what), tone(s.what))],
        ['Session', s => visible(s.session), 'strong clip'],
        ['What happened', s => (s.message ? [h('span.accent', `${s.message.name} `), gist(s.message)] : visible(s.summary)), 'wrap'],
      ], steps, picker.options)),
    decoded(chosen),
  ];
}
