// The pass is kept for this tab alone, and goes in a header, so no other site can make a browser send it.

export class Failure extends Error {
  // status is 0 when the venue did not answer.
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const pass = () => JSON.parse(sessionStorage.getItem('pass'));
export const signedIn = () => pass() !== null;
export const signOut = () => sessionStorage.removeItem('pass');

export async function signIn(token) {
  if (!/^[ -~]+$/.test(token)) throw new Failure('that is not a token; copy it again', 401);
  sessionStorage.setItem('pass', await call('POST', '/signin', { token }));
}

// renew keeps a wall screen signed in for as long as it is running.
export async function renew() {
  if (signedIn() && Date.parse(pass().expires) - Date.now() < 48 * 3600_000) await signIn(pass().token);
}

// call returns the answer's body, as text unless told otherwise.
export async function call(method, path, { body, token = pass()?.token, signal, as = 'text' } = {}) {
  let response, answer;
  try {
    const headers = { Authorization: `Bearer ${token}`, ...(body && { 'Content-Type': 'application/json' }) };
    response = await fetch('api/v1' + path, { method, headers, signal, body: JSON.stringify(body), cache: 'no-store' });
    answer = await (response.ok ? response[as]() : response.json().catch(() => ({})));
  } catch {
    const doubt = method !== 'GET' && path !== '/signin' ? '; the change may have been made, so look before you repeat it' : '';
    throw new Failure(`the venue did not answer${doubt}`, 0);
  }
  if (!response.ok) throw new Failure(answer.error ?? `the venue answered with status ${response.status}`, response.status);
  return answer;
}

export async function download(path, name) {
  const url = URL.createObjectURL(await call('GET', path, { as: 'blob' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

// at is a template tag that encodes the names put in a path.
export const at = (parts, ...names) => String.raw(parts, ...names.map(encodeURIComponent));

// query leaves out what is empty.
export function query(values) {
  const text = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return text && '?' + text;
}
