// The verdict, its findings, the rules, and what the lab could not see.

const FIRST_FINDINGS = 4;

function banner(tone, word, summary, notes) {
  return el(
    `section.banner.${tone}`,
    { id: 'verdict', 'aria-label': 'Verdict' },
    el('span.seal', icon(tone)),
    el('div.ruling', el('h2', word), el('p', summary)),
    facts(notes),
  );
}

function verdictView(run, live) {
  if (run.waiting) {
    return banner('waiting', 'WAITING', 'No traffic has reached this lab yet.', [['Placement', run.verdict.placement]]);
  }
  const began = new Date(run.began).toISOString().slice(0, 19).replace('T', ' ');
  const timed = !live && run.entries.length > 0;
  return banner(toneOf(run), live ? `${run.word} so far` : run.word, run.summary, [
    ['Placement', run.verdict.placement],
    ['Began', timed ? `${began} UTC` : null],
    ['Took', timed ? duration(run.span) : null],
  ]);
}

function findingView(finding, listed, placement, view) {
  const key = findingKey(finding);
  const show = () => view.narrow(`this ${finding.code} finding`, (run) => citedBy(run, key));
  // Only a standing lab has clients at more than one address.
  const clients = placement.includes('standalone') ? finding.clients : null;
  const which = finding.count > listed ? 'the first ' : '';
  return el(
    `article.card.finding.${finding.severity}`,
    { 'data-key': key },
    el(
      'header',
      el(`span.tag.${finding.severity}`, finding.severity !== 'error' && `${finding.severity}: `, finding.code),
      el('h3', finding.message),
      listed > 0 && el('button.link', { click: show }, `Show ${which}${counted(listed, 'entry', 'entries')}`),
    ),
    facts([
      ['Expected', finding.expected],
      ['From', finding.from && el('code', finding.from)],
      ['Clients', finding.clientNames && el('code', finding.clientNames.join(', '))],
      [finding.clientNames ? 'Addresses' : 'Clients', clients && el('code', clients.join(', '))],
      ['Remedy', finding.remedy && el('span.remedy', finding.remedy)],
    ]),
  );
}

/** A test for the rows of one finding, or null when the verdict no longer has it. */
function citedBy(run, key) {
  const indexes = run.verdict.findings.flatMap((finding, index) => (findingKey(finding) === key ? [index] : []));
  return indexes.length === 0 ? null : (row) => indexes.some((index) => row.known.findings?.includes(index));
}

function findingsView(run, view) {
  const all = run.verdict.findings.filter((finding) => !(run.waiting && isPending(finding)));
  const listed = Map.groupBy(
    run.entries.flatMap((row) => row.known.findings ?? []),
    (index) => run.verdict.findings[index],
  );
  const shown = view.expanded.has('findings') ? all : all.slice(0, FIRST_FINDINGS);
  return (
    all.length > 0 &&
    el(
      'section',
      { id: 'findings', 'aria-label': 'Findings' },
      shown.map((finding) => findingView(finding, listed.get(finding)?.length ?? 0, run.verdict.placement, view)),
      all.length > FIRST_FINDINGS && view.expander('findings', `Show all ${number(all.length)} findings`),
    )
  );
}

function rulesView(run) {
  const unmet = () => (run.waiting ? badge('waiting', 'waiting') : badge('fail', 'failed'));
  const ruleRow = ({ rule, passed, satisfiedBy }) =>
    el(
      'tr',
      el('td', passed ? badge('pass', 'held') : unmet()),
      el('td', el('code', rule)),
      el('td.muted', satisfiedBy > 0 ? counted(satisfiedBy, 'fetch', 'fetches') : ''),
    );
  const { rules } = run.verdict;
  return section(
    'rules',
    'Rules',
    null,
    el(
      'div.card.padded',
      rules.length > 0 && el('table', el('tbody', rules.map(ruleRow))),
      el('p.muted', 'Where no rule matches, metadata must go direct and all else through the proxy.'),
    ),
  );
}

function blindSpotsView(run) {
  const spots = run.verdict.blindSpots;
  const list = spots.length > 0 ? el('ul', spots.map((spot) => el('li', spot))) : el('p', 'None is recorded.');
  return section('blind-spots', 'Blind spots', 'what this placement cannot see', el('div.card.padded', list));
}

function badge(tone, text) {
  return el(`span.badge.${tone}`, icon(tone), text);
}

