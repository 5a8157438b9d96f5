// The list of entries. Only the rows in view exist as elements, so its length costs nothing.

const GROUPS = {
  All: () => true,
  Violations: (row) => Boolean(row.violation),
  Proxy: (row) => row.route === 'proxy',
  Direct: (row) => row.route === 'direct',
  Other: (row) => !row.route,
};

class Journal {
  run = { entries: [], omitted: 0 };
  rows = [];
  /** The row whose details are shown. A live list may have dropped it since. */
  selected = null;
  /** Whether the reader chose that row. Until then a live list selects its newest. */
  chosen = false;
  group = 'All';
  /** A further filter that a finding or a host has set: {label, testFor(run)}. */
  narrowing = null;

  input = el('input', {
    type: 'search',
    placeholder: 'Any text, or status: route: host: process: client:',
    'aria-label': 'Filter the journal',
    'aria-keyshortcuts': '/',
    spellcheck: false,
    input: () => this.filter(),
    keydown: (event) => ['Enter', 'ArrowDown'].includes(event.key) && this.list.focus(),
  });
  buttons = Object.keys(GROUPS).map((name) => el('button', { click: () => this.choose(name) }));
  chip = el('button.chip', { click: () => this.narrow(null) });
  count = el('span', { id: 'count', role: 'status' });
  notice = el('p.notice');
  warning = el('p.notice', { role: 'alert' });
  sheet = el('div.sheet');
  list = el(
    'div.list',
    {
      role: 'listbox',
      tabindex: 0,
      'aria-label': 'Journal entries',
      scroll: () => this.paint(),
      keydown: (event) => this.press(event),
    },
    this.sheet,
  );
  table = el('div.table', columnHeads(), this.list);
  details = el('aside', { id: 'details', tabindex: 0, 'aria-label': 'The selected entry' });
  element = section(
    'journal',
    'Journal',
    this.count,
    el(
      'div.card',
      el('div.toolbar', this.input, el('div.choices', { role: 'group', 'aria-label': 'Show' }, this.buttons), this.chip),
      this.notice,
      this.warning,
      el('div.panes', this.table, this.details),
    ),
  );

  constructor(linkTo) {
    this.linkTo = linkTo;
    new ResizeObserver(() => this.paint()).observe(this.list);
  }

  get rowHeight() {
    return parseFloat(getComputedStyle(this.list).getPropertyValue('--row'));
  }

  get index() {
    return this.rows.findIndex((row) => row.key === this.selected?.key);
  }

  /** Shows a finished run, from its first violation. */
  show(run, notice) {
    this.narrowing = null;
    this.take(run, notice);
    this.filter((rows) => rows.findIndex((row) => row.violation));
  }

  /** Shows a running lab again. The list follows new rows only while it is scrolled to its end. */
  update(run, notice, sameJournal) {
    const { scrollTop, scrollHeight, clientHeight } = this.list;
    const height = this.rowHeight;
    const first = Math.floor(scrollTop / height);
    const anchor = this.rows[first];
    const reading = !getSelection().isCollapsed && this.element.contains(getSelection().anchorNode);
    const following = !sameJournal || (scrollHeight - scrollTop - clientHeight < height / 2 && !reading);
    if (!sameJournal) {
      this.narrowing = null;
      this.chosen = false;
    }
    this.take(run, notice);
    this.sift();
    if (following) {
      this.list.scrollTop = this.list.scrollHeight;
    } else if (anchor) {
      const now = this.rows.findIndex((row) => inOrder(row, anchor) >= 0);
      this.list.scrollTop = scrollTop + (now - first) * height;
    }
    this.select(following && !this.chosen ? this.rows.at(-1) : (this.rows[this.index] ?? this.selected));
  }

  take(run, notice) {
    this.run = run;
    fill(this.notice, notice);
    this.table.classList.toggle('named', run.entries.some((row) => row.known.process ?? row.entry.clientName));
    this.table.querySelector('.heads .who').textContent = run.entries.some((row) => row.entry.clientName && !row.known.process) ? 'Client' : 'Process';
    Object.entries(GROUPS).forEach(([name, test], index) =>
      fill(this.buttons[index], name, el('span.muted', number(run.entries.filter(test).length))),
    );
  }

  choose(group) {
    this.group = group;
    this.filter();
  }

  /** Drops every filter but this one, and moves the reader to the list. */
  narrow(narrowing, pick) {
    this.narrowing = narrowing;
    this.group = 'All';
    this.input.value = '';
    this.filter(pick);
    this.element.scrollIntoView();
    this.list.focus({ preventScroll: true });
  }

  reveal(seq) {
    this.narrow(null, (rows) => rows.findIndex((row) => row.entry.seq === seq));
    if (this.selected?.entry.seq === seq) this.moveTo(this.index);
    else this.warn(`Entry ${seq} is not in this list. The journal itself has every entry.`);
  }

  warn(text) {
    fill(this.warning, text);
    this.element.scrollIntoView();
  }

  /** Applies the filters, and goes to the row that `pick` finds or else to the first. */
  filter(pick = () => 0) {
    fill(this.warning);
    this.sift();
    const index = Math.max(0, pick(this.rows));
    this.list.scrollTop = (index - 3) * this.rowHeight;
    this.chosen = false;
    this.select(this.rows[index]);
  }

  sift() {
    const narrow = this.narrowing?.testFor(this.run);
    if (!narrow) this.narrowing = null;
    const tests = [GROUPS[this.group], narrow ?? GROUPS.All, matcher(this.input.value)];
    this.rows = this.run.entries.filter((row) => tests.every((test) => test(row)));
    const all = counted(this.run.entries.length, 'entry', 'entries');
    fill(this.count, this.rows.length < this.run.entries.length ? `${number(this.rows.length)} of ${all}` : all);
    Object.keys(GROUPS).forEach((name, index) => this.buttons[index].setAttribute('aria-pressed', name === this.group));
    fill(this.chip, this.narrowing && [el('span', `Only ${this.narrowing.label}`), icon('fail')]);
    this.sheet.style.height = `calc(${this.rows.length} * var(--row))`;
  }

  select(row) {
    this.selected = row;
    fill(this.details, row ? detailsOf(row, this.linkTo(row)) : el('p.muted', 'No entry matches.'));
    this.paint();
  }

  /** Selects a row for the reader, scrolls it into view, and puts it in the address. */
  moveTo(wanted) {
    const index = Math.max(0, Math.min(wanted, this.rows.length - 1));
    const top = index * this.rowHeight;
    const least = top + this.rowHeight - this.list.clientHeight;
    this.list.scrollTop = Math.max(least, Math.min(this.list.scrollTop, top));
    this.chosen = true;
    this.select(this.rows[index]);
    history.replaceState(null, '', this.linkTo(this.selected));
  }

  press(event) {
    const page = Math.floor(this.list.clientHeight / this.rowHeight);
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    if (event.key in moves) {
      event.preventDefault();
      this.moveTo(this.index + moves[event.key]);
    }
  }

  paint() {
    const height = this.rowHeight;
    const first = Math.max(0, Math.floor(this.list.scrollTop / height) - 5);
    const visible = this.rows.slice(first, first + Math.ceil(this.list.clientHeight / height) + 10);
    const attributes = (row, index) => ({
      id: `row-${row.key}`,
      role: 'option',
      'aria-selected': row.key === this.selected?.key,
      'aria-posinset': index + 1,
      'aria-setsize': this.rows.length,
      style: { top: `${index * height}px` },
      click: () => this.moveTo(index),
    });
    fill(this.sheet, visible.map((row, offset) => rowView(row, this.run.began, attributes(row, first + offset))));
    this.list.setAttribute('aria-activedescendant', this.selected ? `row-${this.selected.key}` : '');
  }
}
