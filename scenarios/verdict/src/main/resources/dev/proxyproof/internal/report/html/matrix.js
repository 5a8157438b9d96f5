// The networks of a matrix, a row each.

const NETWORK_RESULTS = {
  passed: ['pass', 'PASSED'],
  failed: ['fail', 'FAILED'],
  known: ['reproduced', 'KNOWN'],
  'not-run': ['fail', 'NOT RUN'],
};

function matrixBanner({ passed, summary }) {
  return passed ? banner('pass', 'PASSED', summary, []) : banner('fail', 'FAILED', summary, []);
}

function networkRow(network, runs) {
  const result = NETWORK_RESULTS[network.result];
  const ran = runs.some((run) => run.case === network.name);
  return el(
    'tr',
    el('td', ran ? el('a', { href: `#${new URLSearchParams({ case: network.name })}` }, network.name) : network.name),
    el('td', result ? badge(...result) : el('span.muted', 'n/a')),
    el(
      'td',
      network.cause,
      network.result === 'failed' && network.must && el('p.muted', `To pass: ${network.must}`),
      network.diagnosis && el('p', `Diagnosis: ${network.diagnosis.summary}`),
    ),
  );
}

function matrixView({ matrix, runs }) {
  const heads = el('tr', ['Network', 'Result', 'First cause'].map((head) => el('th', head)));
  const rows = matrix.networks.map((network) => networkRow(network, runs));
  return section('matrix', 'Networks', null, el('div.card.padded', el('table.matrix', el('thead', heads), el('tbody', rows))));
}
