// The cases of one scenario, side by side.

const CASE_LANES = 5;

function casesBanner(runs) {
  const failed = runs.filter((run) => !run.succeeded).map((run) => run.case);
  const count = (tone) => runs.filter((run) => toneOf(run) === tone).length;
  const reproduced = count('reproduced') > 0 ? `, ${count('reproduced')} failed as expected` : '';
  const summary = failed.length > 0 ? `: ${failed.join(', ')}` : '';
  return failed.length > 0
    ? banner('fail', 'FAILED', `${failed.length} of ${counted(runs.length, 'case')}${summary}`, [])
    : banner('pass', 'PASSED', `${counted(runs.length, 'case')}: ${count('pass')} passed${reproduced}`, []);
}

function caseView(run, index, view) {
  const errors = run.verdict.findings.filter((finding) => finding.severity === 'error');
  const hidden = run.routes.length - CASE_LANES;
  const attributes = {
    click: () => view.open(index),
    'aria-pressed': index === view.current,
    'aria-label': `Details of ${run.case}`,
  };
  return el(
    'article.card.padded.case',
    el('header', el('h3', run.case), badge(toneOf(run), run.word), el('button.link', attributes, 'Details')),
    run.description !== view.report.description && el('p.muted', leadOf(run.description)),
    picture(run, CASE_LANES, null),
    hidden > 0 && el('p.muted', `and ${counted(hidden, 'more route')}`),
    errors.slice(0, 3).map(({ code, message }) => el('p', el('span.tag.error', code), message)),
    errors.length > 3 && el('p.muted', `and ${counted(errors.length - 3, 'more error')}`),
  );
}

function casesView(runs, view) {
  return section('cases', 'Cases', null, el('div.side-by-side', runs.map((run, index) => caseView(run, index, view))));
}

