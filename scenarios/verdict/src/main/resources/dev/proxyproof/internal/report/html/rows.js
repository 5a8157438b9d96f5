// One entry, as a line of the list and in full.

/** However long the path, this much of the method and the host stays in view. */
const LEAST_ORIGIN = 24;

function columnHeads() {
  const heads = { when: 'Time', way: 'Route', who: 'Process', what: 'Request', result: 'Result' };
  return el('div.heads', Object.entries(heads).map(([column, name]) => el(`span.${column}`, name)));
}

function whatView({ what, entry: { path } }) {
  if (!path || !what.endsWith(path)) return el('code.what', el('span', what));
  const origin = what.slice(0, -path.length);
  const style = { minWidth: `${Math.min(origin.length, LEAST_ORIGIN)}ch` };
  return el('code.what', el('span.origin', { style }, origin), el('span.path', path));
}

function rowView(row, began, attributes) {
  const { process, clientName } = row.entry;
  return el(
    `div.row.${row.style}`,
    attributes,
    el('span.when.muted', duration(row.at - began)),
    el('span.way', mark(row.style), row.route ?? row.entry.kind),
    el('span.who', { title: row.known.process ?? clientName }, process?.script ?? process?.name ?? clientName),
    whatView(row),
    el('span.result', row.violation && el('b.tag.error', row.violation), row.result),
  );
}

function detailsOf(row, link) {
  const { v, settings, process, ...entry } = row.entry;
  const { what, result, target, violation, findings, ...known } = row.known;
  const lines = (value) => (Array.isArray(value) ? value.map((item) => el('div', item)) : String(value));
  const { name, script, parents, probable, variables, ...ofProcess } = process ?? {};
  const pairs = [entry, known, { ...ofProcess, variables: variables?.join(' ') ?? '' }, settings ?? {}].flatMap((fields) => Object.entries(fields));
  return [
    el('a', { href: link }, 'Link'),
    el('h3', violation && el('span.tag.error', violation), row.what),
    facts(pairs.map(([field, value]) => [field, lines(value)])),
  ];
}
