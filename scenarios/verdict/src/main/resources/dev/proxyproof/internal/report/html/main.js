// Puts the views together, and holds what the reader has chosen.

/** What the address names after its #: a case, an entry, and for a live one its journal. */
function linked() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function leadOf(description) {
  return (description ?? '').trim().split('\n')[0];
}

function descriptionView(description) {
  const [lead, ...rest] = (description ?? '').trim().split('\n');
  return rest.length > 0 ? el('details', el('summary', lead), el('p.muted', rest.join(' '))) : lead && el('p', lead);
}

class View {
  current = 0;
  expanded = new Set();
  journal = new Journal((row) => this.linkTo(row));
  heading = el('div.heading');
  above = el('div.stack');
  below = el('div.side-by-side');
  body = el('div.stack', { hidden: '' }, this.above, this.journal.element, this.below);

  constructor(report) {
    this.report = report;
    this.live = report === null;
    addEventListener('resize', drawPictures);
    addEventListener('hashchange', () => this.report && this.follow());
  }

  get several() {
    return this.report.runs.length > 1 || 'matrix' in this.report;
  }

  /** Draws the report, or the same again after a choice. */
  async render() {
    const { report, several } = this;
    const run = await load(report.runs[this.current]);
    run.waiting = this.live && isWaiting(run);
    const verdict = verdictView(run, this.live);
    if (several) verdict.id = 'case-verdict';
    const name = several || !run.case ? report.title : `${report.title}: ${run.case}`;
    document.title = printable(`${name} · proxyproof`);
    fill(this.heading, el('h1', name), descriptionView(several ? report.description : run.description));
    fill(
      this.above,
      several && [
        report.matrix ? matrixBanner(report.matrix) : casesBanner(report.runs),
        report.matrix ? matrixView(report, this) : casesView(report.runs, this),
        el(
          'div.heading.divider',
          el('h2', { id: 'case', tabindex: -1 }, el('span.muted', report.matrix ? 'Network ' : 'Case '), el('a', { href: this.linkTo() }, run.case)),
          run.description !== report.description && descriptionView(run.description),
        ),
      ],
      verdict,
      findingsView(run, this),
      routesView(run, this),
      timelineView(run, this),
    );
    fill(this.below, rulesView(run), blindSpotsView(run));
    this.body.hidden = false;
    drawPictures();
    return run;
  }

  /** The address of the present case, or of one of its rows. */
  linkTo(row) {
    const parts = { case: this.several && this.report.runs[this.current].case, entry: row?.entry.seq };
    parts.journal = row && this.report.journal;
    return `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;
  }

  /** The case that needs attention, or else the one with something to show. */
  get likeliestCase() {
    const { runs } = this.report;
    const test = runs.every((run) => run.succeeded) ? (run) => !run.verdict.passed : (run) => !run.succeeded;
    return Math.max(0, runs.findIndex(test));
  }

  /** Shows what the address names. */
  async follow() {
    const link = linked();
    const named = this.report.runs.findIndex((run) => link.case && run.case === link.case);
    if (!this.live) {
      this.current = named < 0 ? this.likeliestCase : named;
      this.expanded.clear();
      const run = await this.render();
      const notice =
        `${counted(run.omitted, 'later entry is', 'later entries are')} left out of the list and the timeline. ` +
        'The verdict and the routes cover them, and journal.jsonl has them all.';
      this.journal.show(run, run.omitted > 0 && notice);
    }
    if (link.case && named < 0) {
      this.journal.warn(`This report has no case ${link.case}.`);
    } else if (link.journal && link.journal !== this.report.journal) {
      this.journal.warn(`Entry ${link.entry} is from before the lab was reset or restarted.`);
    } else if (link.entry) {
      this.journal.reveal(Number(link.entry));
    } else if (link.case && this.several) {
      const heading = document.getElementById('case');
      heading.scrollIntoView();
      heading.focus({ preventScroll: true });
    }
  }

  /** Takes a running lab's latest report. */
  async update(report) {
    const before = this.report;
    await load(report.runs[0]);
    this.report = report;
    const run = await this.render();
    const notice =
      `${counted(run.omitted, 'earlier entry is', 'earlier entries are')} left out of the list and the timeline, ` +
      'which keep those that findings cite. The verdict and the routes cover them all.';
    this.journal.update(run, run.omitted > 0 && notice, before?.journal === report.journal);
    if (!before) await this.follow();
  }

  open(index) {
    this.current = index;
    history.pushState(null, '', this.linkTo());
    return this.follow();
  }

  narrow(label, testFor) {
    this.journal.narrow({ label, testFor });
  }

  expander(name, label) {
    const open = this.expanded.has(name);
    const click = () => {
      this.expanded[open ? 'delete' : 'add'](name);
      this.render();
    };
    return el('button.link', { click, 'aria-expanded': open }, open ? 'Show fewer' : label);
  }
}

function themeSwitch() {
  const click = () => {
    const root = document.documentElement;
    const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    root.style.colorScheme = (root.style.colorScheme || preferred) === 'dark' ? 'light' : 'dark';
  };
  return el('button', { id: 'theme', click }, 'Light / dark');
}

async function start() {
  const view = new View(JSON.parse(document.getElementById('data').textContent));
  const live = view.live && new Live((latest) => view.update(latest));
  const app = document.getElementById('app');
  // The plain text stays until there is something to put in its place.
  if (!live) await load(view.report.runs[view.likeliestCase]);
  app.replaceChildren(
    el(live ? 'header.masthead.pinned' : 'header.masthead', el('span.brand', 'proxyproof'), live && [live.state, live.pause], themeSwitch()),
    el('main.stack', view.heading, live && live.form, view.body),
  );
  addEventListener('keydown', (event) => {
    if (event.key === '/' && !event.target.matches('input') && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      view.journal.input.focus();
    }
  });
  await (live ? live.follow() : view.follow());
  app.removeAttribute('aria-busy');
}

start();
