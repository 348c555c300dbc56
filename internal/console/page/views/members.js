import { at, query } from '../lib/api.js';
import { changes, control, numbers, post, wholeNumber } from '../lib/control.js';
import { words } from '../lib/format.js';

const choice = (name, label, value, values, say = words) => ({ name, label, value, options: values.map(v => [v, say(v)]) });

const password = more => ({ name: 'password', label: 'Password', type: 'password', autocomplete: 'new-password', ...more });

const termFields = s => [
  { name: 'firm', label: 'Firm', value: s.firm, placeholder: 'Its CompID' },
  choice('version', 'FIX version', s.version, ['FIX.4.2', 'FIX.4.4', 'FIX.5.0SP2'], String),
  choice('role', 'Role', s.role, ['trading', 'drop_copy', 'market_data']),
  choice('timestamps', 'Timestamps', s.timestamps, ['seconds', 'millis', 'micros', 'nanos']),
  choice('cancel_on_disconnect', 'Cancel on disconnect', String(s.cancel_on_disconnect), ['false', 'true'], v => (v === 'true' ? 'Yes' : 'No')),
  { name: 'disconnect_grace', label: 'After a grace of', value: s.disconnect_grace, placeholder: 'None, or such as 5s' },
  choice('self_trade', 'Self-trades', s.self_trade, ['allow', 'cancel_newest', 'cancel_oldest', 'cancel_both']),
  wholeNumber('max_open_orders', 'Most open orders', s.max_open_orders || null, { placeholder: 'Default' }),
  { name: 'allow', label: 'Allowed addresses', value: s.allow?.join(', '), placeholder: 'Any' },
  { name: 'certificate_name', label: 'Certificate name', value: s.certificate_name, placeholder: 'None' },
];

function terms(fields, values) {
  const changed = changes(fields, values);
  if (changed.allow) changed.allow = changed.allow.split(/[\s,]+/).filter(Boolean);
  if (changed.cancel_on_disconnect) changed.cancel_on_disconnect = changed.cancel_on_disconnect === 'true';
  if (changed.max_open_orders) changed.max_open_orders = Number(changed.max_open_orders);
  return changed;
}

export function addSession() {
  const defaults = { version: 'FIX.4.4', role: 'trading', timestamps: 'millis', cancel_on_disconnect: false, self_trade: 'allow' };
  const compID = { name: 'comp_id', label: 'CompID', required: true };
  const fields = termFields(defaults);
  return control('Add session', {
    title: 'Add a session', text: 'The member can log on at once, with no restart.', fields: [compID, password({ placeholder: 'None' }), ...fields],
    request: values => ['POST', '/sessions', {
      terms: { version: values.version, ...terms([compID, ...fields], values) }, password: values.password || undefined, reason: values.reason,
    }],
  });
}

export function sessionControls(s, market) {
  const [id, path, firmPath] = [s.comp_id, at`/sessions/${s.comp_id}`, at`/firms/${s.firm}`];
  const fields = termFields(s);
  const killSwitch = (label, subject, base, killed) => (killed
    ? control(`Release ${label}`, { title: `Release ${subject}?`, text: 'Its new orders will be taken again.', primary: true, request: post(base + '/release') })
    : control(`Kill ${label}`, {
      title: `Kill ${subject}?`, text: 'All its open orders will be canceled, and its new ones refused until you release it.',
      danger: true, request: post(base + '/kill'),
    }));
  return [
    control('Edit', {
      title: `Change ${id}`, text: 'If it is logged on, it will be logged out.', verb: 'Save', fields,
      request: values => ['PATCH', path, { terms: terms(fields, values), reason: values.reason }],
    }),
    control('Password', {
      title: `Change the password of ${id}`, verb: 'Save', fields: [password({ required: true, wide: true })],
      request: values => ['PATCH', path, values],
    }),
    s.state === 'logged_on'
      ? control('Log out', { title: `Log ${id} out?`, text: 'Its requests in flight will be answered first. It may log on again.', request: post(path + '/logout') })
      : control('Set numbers', {
        title: `Set the sequence numbers of ${id}`, text: 'Agree them with the member first. A number left empty stays as it is.', verb: 'Save',
        fields: [
          wholeNumber('next_in', 'Next from the member', null, { placeholder: s.next_in }),
          wholeNumber('next_out', 'Next to the member', null, { placeholder: s.next_out }),
        ],
        request: ({ reason, ...values }) => ['POST', path + '/numbers', { ...numbers(values), reason }],
      }),
    s.state === 'disabled'
      ? control('Enable', { title: `Enable ${id}?`, text: 'It will be able to log on.', primary: true, request: post(path + '/enable') })
      : control('Disable', { title: `Disable ${id}?`, text: 'It will be logged out, and its logons refused.', danger: true, request: post(path + '/disable') }),
    s.source === 'operator' && control('Remove', {
      title: `Remove ${id}?`, text: 'Its orders will be canceled, and it will no longer be able to log on. Its messages stay in the journal.', danger: true,
      request: ({ reason }) => ['DELETE', path + query({ reason })],
    }),
    s.role === 'trading' && market && [
      killSwitch('session', id, path, market.killed_sessions.includes(id)),
      killSwitch('firm', `every session of ${s.firm}`, firmPath, market.killed_firms.includes(s.firm)),
    ],
  ];
}
