import { at, query } from '../lib/api.js';
import { control, numbers, operator, wholeNumber } from '../lib/control.js';
import { h } from '../lib/dom.js';
import { count, words } from '../lib/format.js';
import { badge, meter, table } from '../lib/widgets.js';

export const use = limit => limit && meter(limit.used, `${Math.round(limit.used * 100)}%`);

export const breakerBadge = state => (state === 'closed' ? h('span.dim', 'Closed') : badge(words(state), state === 'open' ? 'bad' : 'warn'));

export const limitsTable = (limits, name) => table([
  ['Limit', name],
  ['Setting', l => h('span', { class: l.changed ? 'warn' : 'dim', title: l.changed && 'Changed by an operator' }, setting(l)), 'wrap'],
  ['Use', l => (l.breaker ? breakerBadge(l.breaker) : use(l))],
  ['Refused', l => count(l.refused), 'number'],
  operator() && ['', l => [l.changed && reset(l), ' ', change(l)], 'number'],
], limits, { key: l => l.name });

const modes = { auto: 'Automatic', open: 'Forced open', closed: 'Forced closed' };

function setting({ breaker, mode = 'auto', max, rate }) {
  if (breaker) return modes[mode];
  if (max) return `At most ${count(max)}`;
  if (!rate?.rate) return 'No limit';
  return [
    `${count(rate.rate)}/s`, rate.burst && `burst ${count(rate.burst)}`, rate.queue && `queue ${count(rate.queue)}`,
    rate.algorithm !== 'token_bucket' && rate.algorithm?.replace('_', ' '),
  ].filter(Boolean).join(', ');
}

const path = (limit, reason) => '/limits/' + limit.name.split('/').map(part => at`${part}`).join('/') + query({ reason });

const reset = limit => control('Reset', {
  title: `Reset ${limit.name}?`, text: 'It will go back to what the configuration says.', done: `${limit.name} is reset.`,
  request: ({ reason }) => ['DELETE', path(limit, reason)],
});

function change(limit) {
  const { fields, body } = form(limit);
  return control('Change', {
    title: `Change ${limit.name}`, text: 'It takes effect at once, on every gateway.', verb: 'Save', fields, done: `${limit.name} is changed.`,
    request: ({ reason, ...values }) => ['PUT', path(limit, reason), body(values)],
  });
}

function form({ breaker, mode, max, rate = {}, scope }) {
  if (breaker) {
    const options = Object.entries(modes);
    return { fields: [{ name: 'mode', label: 'Breaker', value: mode, options, help: 'An open breaker refuses new orders.', wide: true }], body: values => values };
  }
  if (max !== undefined) return { fields: [wholeNumber('max', 'At most', max, { required: true, wide: true })], body: numbers };
  const optional = (name, label) => wholeNumber(name, label, rate[name] || null, { placeholder: 'Default' });
  const algorithms = ['token_bucket', 'leaky_bucket', 'sliding_window', 'fixed_window'].map(name => [name, words(name)]);
  return {
    fields: [
      wholeNumber('rate', 'Rate, a second', rate.rate || null, { required: true }),
      wholeNumber('burst', 'Burst of a bucket', (rate.burst !== rate.rate && rate.burst) || null, { placeholder: 'The rate' }),
      ...(scope === 'session' ? [
        { name: 'algorithm', label: 'Algorithm', value: rate.algorithm, options: algorithms },
        optional('cells', 'Cells of a sliding window'), optional('queue', 'Queue of a bucket'), optional('drain', 'Drain of a token bucket’s queue'),
      ] : []),
    ],
    body: ({ algorithm, ...sizes }) => ({ rate: { algorithm, ...numbers(sizes) } }),
  };
}
