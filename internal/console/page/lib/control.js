import { call } from './api.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { live, refresh } from './feeds.js';

export const whoami = ['/whoami', { timeout: 3000 }];
export const operator = () => live(...whoami)?.role === 'operator';

const reason = { name: 'reason', label: 'Reason, for the journal', required: true, pattern: '.*\\S.*', maxlength: 500, wide: true };

// control is the one way to change the venue: a button that only an operator sees, and that asks first, for a reason.
// request turns the form's values into [method, path, body].
export function control(label, { title, text, fields = [], verb = label, danger, primary, request, done }) {
  const act = async values => {
    const [method, path, body] = request(values);
    try {
      return JSON.parse(await call(method, path, { body })).message ?? done;
    } finally {
      refresh();
    }
  };
  const onclick = () => ask({ title, text, fields: [...fields, reason], verb, danger, act });
  return operator() && h('button', { class: danger ? 'danger' : primary && 'solid', 'aria-haspopup': 'dialog', onclick }, label);
}

export const post = (path, body) => ({ reason }) => ['POST', path, { ...body, reason }];

// changes is what a form's fields hold that differs from what they were given.
export const changes = (fields, values) =>
  Object.fromEntries(fields.map(f => [f, values[f.name].trim()]).filter(([f, value]) => value !== String(f.value ?? '')).map(([f, value]) => [f.name, value]));

export const wholeNumber = (name, label, value, more) => ({ name, label, value, type: 'number', min: 1, max: Number.MAX_SAFE_INTEGER, ...more });

export const numbers = values => Object.fromEntries(Object.entries(values).filter(([, text]) => text).map(([name, text]) => [name, Number(text)]));
