// Follows a running lab through its control API.

const POLL_MILLIS = 1000;
/** A verdict also takes in silent connections, which no new entry announces. */
const POLLS_PER_REFRESH = 5;
/** A browser can miss a button's release, which must not stop the news. */
const POLLS_PER_PRESS = 10;

class Live {
  token = sessionStorage.getItem('token') ?? '';
  paused = false;
  seen = '';
  polls = 0;
  waited = 0;

  state = el('span.state', { id: 'state', role: 'status' });
  pause = el('button', { click: () => this.toggle() }, 'Pause');
  field = el('input', { type: 'password', id: 'token', autocomplete: 'off' });
  form = el(
    'form.card.padded',
    { hidden: '', submit: (event) => this.submit(event) },
    el('p', 'Open the address that proxyproof serve printed after ', el('code', 'live'), '. It changes at each start.'),
    el(
      'label',
      { for: 'token' },
      ['Or paste the control token. It is in the file that serve printed after ', el('code', 'token')],
      [', or in ', el('code', 'PROXYPROOF_TOKEN'), ' if the lab was started with that variable.'],
    ),
    el('div.toolbar', this.field, el('button', 'Connect')),
  );

  constructor(onReport) {
    this.onReport = onReport;
    addEventListener('hashchange', () => this.takeToken());
    this.takeToken();
  }

  /** The fragment never reaches a server, and is removed so that a copied address has no token. */
  takeToken() {
    if (location.hash.startsWith('#token=')) {
      this.use(new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('token'));
      history.replaceState(null, '', location.pathname);
    }
  }

  use(token) {
    this.token = token.replace(/[^!-~]/g, '');
    this.seen = '';
    sessionStorage.setItem('token', this.token);
  }

  submit(event) {
    event.preventDefault();
    this.use(this.field.value);
    this.field.value = '';
  }

  toggle() {
    this.paused = !this.paused;
    this.seen = '';
    fill(this.pause, this.paused ? 'Resume' : 'Pause');
    this.say(this.paused ? 'Paused' : 'Connecting');
  }

  /** A verdict that is not being kept current must not look as if it were. */
  say(text) {
    if (this.state.textContent !== text) fill(this.state, text);
    document.body.classList.toggle('stale', text !== 'Live');
  }

  async get(path) {
    const headers = { Authorization: `Bearer ${this.token}` };
    const response = await fetch(path, { headers, signal: AbortSignal.timeout(15_000) });
    if (!response.ok) throw new Error('refused', { cause: response.status });
    return response.json();
  }

  async refresh() {
    const health = await this.get('v1/health');
    const now = `${health.journal} ${health.last}`;
    if (now !== this.seen || ++this.polls % POLLS_PER_REFRESH === 0) {
      const report = await this.get('v1/report');
      // Nothing should move under a pressed mouse button.
      const held = document.documentElement.matches(':active') && this.waited++ < POLLS_PER_PRESS;
      if (this.paused || held) return;
      this.waited = 0;
      await this.onReport(report);
      this.seen = now;
    }
    this.form.hidden = true;
    if (!this.paused) this.say('Live');
  }

  async follow() {
    try {
      if (!this.paused) await this.refresh();
    } catch (error) {
      this.seen = '';
      this.form.hidden = error.cause !== 401;
      this.say(error.cause === 401 ? 'The token is missing or wrong' : 'The lab does not answer');
    }
    setTimeout(() => this.follow(), POLL_MILLIS);
  }
}

