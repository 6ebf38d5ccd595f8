// The top of the page, from the verdict to the datasets, and then the page as a whole.

const ACTIONS = {inserted: 'Inserted', updated: 'Updated', skipped: 'Skipped', deleted: 'Deleted', rejected: 'Rejected'};

const staged = sum(datasets, dataset => dataset.staged);
const invalid = sum(datasets, dataset => dataset.invalid);
const blocking = rules.filter(rule => rule.blocks).length;
const unreported = sum(datasets, dataset => dataset.unreported);

/** The status to show it by, a headline and a sentence. */
function verdict() {
  const stopping = `${count(blocking, 'rule')} ${blocking === 1 ? 'stands' : 'stand'} in the way. Open ${blocking === 1 ? 'it' : 'them'} below to see what to mend.`;
  if (report.refusal != null) return ['failed', 'Nothing was published', blocking ? stopping : 'The publish was refused.'];
  if (blocking && !report.published) return ['failed', 'Not ready to publish', stopping];
  const found = rules.filter(hasFindings).length;
  const tone = found ? 'uncertain' : 'passed';
  const findings = blocking ? `${count(found, 'rule')} found something to look at.`
    : found ? `${count(found, 'rule')} found something to look at, but nothing that stops a publish.` : 'No rule found anything wrong.';
  if (!report.published && unreported) return [tone, 'No rule in this report stops a publish', findings];
  const done = report.published && !report.dryRun;
  const leftOut = report.published ? sum(report.counts, each => each.action === 'rejected' ? each.rows : 0) : invalid;
  const headline = done ? 'Published' : report.dryRun ? 'Dry run: ready to publish' : 'Ready to publish';
  return [tone, leftOut ? `${headline}, leaving out ${count(leftOut, 'invalid row')}` : headline, findings + (report.dryRun ? ' Nothing was changed.' : '')];
}

function heading() {
  const last = datasets.reduce((a, b) => a.ranAt > b.ranAt ? a : b, datasets[0]);
  return h('header.top',
    h('div',
      h('p.eyebrow', `Data quality report · ${report.isBundle ? 'Bundle' : 'Dataset'}`),
      h('div.subject', h('h1', report.code), statusOf(worst(rules)))),
    h('dl.meta', fact('Checked', last && moment(last.ranAt)), fact('By', last?.ranBy), fact('Mode', report.mode), fact('Tenant', report.tenant)));
}

function summary() {
  const [tone, headline, sentence] = verdict();
  const run = rules.filter(rule => rule.status !== 'off');
  const passed = run.filter(rule => rule.status === 'passed').length;
  return h(`section.card.verdict.${tone}`, {id: 'verdict'},
    icon(tone, {width: 30, height: 30}),
    h('div.words', h('h2', headline), h('p', sentence),
      report.refusal != null && h('details', {open: blocking ? null : ''}, h('summary', 'What the database said'), h('p', valueOf(report.refusal)))),
    h('dl.totals',
      fact('Rows staged', number(staged)),
      fact('Invalid rows', [number(invalid), ' ', invalid > 0 && h('small', percent(invalid, staged))]),
      fact('Rules passed', [number(passed), ' ', h('small', `of ${number(run.length)}`)])));
}

const notices = () => [
  unreported > 0 && h('p.notice', `This report leaves out ${count(unreported, 'other rule')} that ran. Invalid rows are counted over all rules.`),
  report.superseded.map(code => h('p.notice',
    `${code} was loaded or validated again before this report was written, so its failing rows are missing here and in failures.csv. Validate it again.`)),
];

function datasetsSection() {
  const open = dataset => () => {
    grouping.value = 'Column';
    filterTo({dataset: dataset.code});
    grouping.focus();
    document.getElementById('rules').scrollIntoView();
  };
  const rows = datasets.map(dataset => h('tr',
    h('td', statusOf(worst(dataset.rules))),
    h('th', {scope: 'row'}, h('button.link', {title: 'Show its rules, column by column', onclick: open(dataset)}, dataset.code), ' ', h('small', dataset.load.source)),
    figure(dataset.staged), figure(dataset.invalid), figure(dataset.rules.filter(rule => rule.failed > 0).length)));
  return h('section', {id: 'datasets'}, h('header', h('h2', 'Datasets')),
    h('div.beside',
      h('div.card', tableOf('datasets', ['Status', 'Dataset', ...['Rows', 'Invalid', 'Rules broken'].map(figureHeading)], rows)),
      graph()));
}

function createLoadsSection() {
  const rows = datasets.map(({code, load}) =>
    h('tr', h('th', {scope: 'row'}, code), h('td', load.scope), h('td', load.id), h('td', load.source)));
  return h('section', {id: 'loads'},
    h('header', h('h2', 'Rows used'),
      report.isLoadRolledBack && h('p.quiet', 'This load was rolled back, so the staged rows are as they were.')),
    h('div.card', tableOf('loads', ['Dataset', 'Rows', 'Load id', 'Source'], rows)));
}

function publicationSection() {
  if (!report.published || report.refusal != null) return null;
  // A hand-written publish may count actions of its own.
  const actions = [...new Set([...Object.keys(ACTIONS), ...report.counts.map(each => each.action)])];
  const row = (title, counts) =>
    h('tr', h('th', {scope: 'row'}, title), actions.map(action => figure(sum(counts, each => each.action === action ? each.rows : 0))));
  const byDataset = [...groupBy(report.counts, each => each.dataset)];
  const side = text => h('td', text != null && valueOf(text));
  return h('section', {id: 'publication'},
    h('header', h('h2', report.dryRun ? 'What a publish would do' : 'What was published'),
      h('p.quiet', 'Skipped rows were there already. Rejected rows are invalid.')),
    h('div.card', tableOf('counts', ['Dataset', ...actions.map(action => figureHeading(ACTIONS[action] ?? action))],
      [byDataset.map(([code, counts]) => row(code, counts)), byDataset.length !== 1 && row('All datasets', report.counts)])),
    report.changes.length > 0 && h('details', h('summary', 'Some of the changes'),
      h('div.card', tableOf('changes', ['Table', 'Action', 'Key', 'Column', 'Before', 'After'], report.changes.map(change =>
        h('tr', h('td', change.table), h('td', ACTIONS[change.action]), side(change.key), h('td', change.column), side(change.before), side(change.after)))))));
}

const footer = () => h('footer',
  h('dl.legend',
    fact(severityOf({severity: 'critical'}), 'A row that breaks such a rule is invalid, and is never published.'),
    fact([severityOf({severity: 'warning'}), severityOf({severity: 'info'})], 'The row is reported, and published all the same.'),
    fact(statusOf('uncertain'), 'Some rows broke the rule, but no more than it tolerates.')),
  h('p', 'A column, a dataset or a bundle has the worst status of its rules. Beside this page, ',
    fileLink('failures.csv'), ' lists every failure and ', fileLink('rules.csv'), ' every rule. Written by Stagecraft.'));

document.querySelector('main').replaceWith(
  h('main', heading(), summary(), notices(), publicationSection(), datasetsSection(), rulesSection(), createLoadsSection(), footer()));
