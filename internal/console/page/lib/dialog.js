import { h, render } from './dom.js';
import { field } from './widgets.js';

// ask shows a form, and gives its values to act when it is submitted. It stays open to show a failure.
// What act returns is shown as a toast.
export function ask({ title, text, fields = [], verb, danger, act }) {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  let busy = false;
  let failure;
  const draw = () => render(dialog,
    h('form', { onsubmit: submit, autocomplete: 'off' },
      h('h2', { id: 'dialog-title' }, title),
      text && h('p', text),
      h('div.fields', fields.map(field)),
      failure && h('p.failure', { role: 'alert' }, failure),
      h('footer',
        h('button', { type: 'button', disabled: busy, onclick: () => dialog.close() }, 'Cancel'),
        h('button', { type: 'submit', class: danger ? 'danger solid' : 'solid', 'aria-disabled': String(busy) }, busy ? 'Working…' : verb))));

  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    const values = Object.fromEntries(new FormData(event.target));
    [busy, failure] = [true, null];
    draw();
    try {
      toast(await act(values));
      dialog.close();
    } catch (error) {
      failure = error.message;
      if (!dialog.open) toast(`${title} ${failure}`, 'bad');
    }
    busy = false;
    draw();
  }

  dialog.setAttribute('aria-labelledby', 'dialog-title');
  dialog.oncancel = () => !busy; // false keeps it open
  dialog.onclose = () => dialog.remove();
  draw();
  dialog.showModal();
}

export function toast(text, tone = 'good') {
  const note = document.getElementById('toasts').appendChild(document.createElement('div'));
  note.className = tone;
  note.textContent = text;
  setTimeout(() => note.remove(), tone === 'good' ? 6_000 : 20_000);
}
