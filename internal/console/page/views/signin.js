import { signIn, signOut } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { redraw } from '../lib/feeds.js';
import { field } from '../lib/widgets.js';

let failure;

export function signInPage() {
  const onsubmit = event => {
    event.preventDefault();
    enter(new FormData(event.target).get('token').trim());
  };
  return h('form.sign-in', { onsubmit },
    h('h1.brand', h('img', { src: 'icon.svg', alt: '' }), 'fixvenue'),
    h('p.dim', 'Open the link that ', h('code.mono.info', 'fixvenue console'), ' prints, or give your token.'),
    field({ name: 'token', label: 'Token', type: 'password', required: true, autofocus: true, autocomplete: 'off' }),
    failure && h('p.failure', { role: 'alert' }, failure.message),
    h('button.solid', 'Sign in'));
}

// followLink takes a link's token out of the address before it does anything else.
export async function followLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(null, '', location.pathname);
  await enter(token);
}

export function turnAway(why) {
  signOut();
  failure = why;
}

async function enter(token) {
  try {
    await signIn(token);
    failure = null;
  } catch (why) {
    turnAway(why);
  }
  redraw();
}
