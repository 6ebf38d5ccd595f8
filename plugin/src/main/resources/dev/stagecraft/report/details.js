// What a rule and a row open to.

const ROWS_AT_FIRST = 10;
const COLUMNS_SHOWN = 6;

const SQL_LABELS = {
  row: 'A row fails when',
  unique: 'These values must not repeat',
  measure: 'The figure that is observed',
};

const placeOf = (dataset, row) =>
  row.line == null ? `Row ${row.id}` : dataset.load.source == null ? `Line ${row.line}` : `${dataset.load.source}, line ${row.line}`;

function resultOf(rule, run = rule) {
  if (run.status === 'error' || run.status === 'off') return STATUSES[run.status].label;
  if (judgesWhole(rule)) return run.failed ? 'Not met' : 'Met';
  return `${number(run.failed)} of ${number(run.evaluated)}`;
}

/** A bar for each recent run, as high as its number of failures. A run with none is a dot. */
function trendOf(rule) {
  const most = Math.max(1, ...rule.trend.map(run => run.failed));
  const spoken = `Oldest first: ${rule.trend.map(run => resultOf(rule, run)).join('; ')}`;
  return rule.trend.length > 0 && svg('svg.trend', {width: 96, height: 22, role: 'img', 'aria-label': spoken},
    svg('title', spoken),
    rule.trend.map((run, i) => {
      const x = 96 - 8 * (rule.trend.length - i);
      const height = run.status === 'error' ? 20 : Math.max(5, 20 * run.failed / most);
      return hasFindings(run)
        ? svg(`rect.${run.status}`, {x: x + 1, y: 21 - height, width: 5, height, rx: 1})
        : svg('circle.passed', {cx: x + 3.5, cy: 18.5, r: 2.3});
    }));
}

function changeOf(rule) {
  const [before, now] = rule.trend.slice(-2);
  if (!now || rule.status === 'off' || judgesWhole(rule) || before.status === 'error' || before.failed === now.failed) return null;
  return `${number(Math.abs(now.failed - before.failed))} ${now.failed > before.failed ? 'more' : 'fewer'}`;
}

function consequenceOf(rule) {
  if (rule.status === 'off') return 'This rule is switched off, so nothing was checked.';
  if (rule.status === 'error') return 'This rule could not run, which stops a publish.';
  if (!rule.failed) return judgesWhole(rule) ? 'The dataset meets this rule.' : `No row broke this rule, of ${number(rule.evaluated)} checked.`;
  const found = judgesWhole(rule)
    ? 'The dataset as a whole does not meet this rule.'
    : `${number(rule.failed)} of ${count(rule.evaluated, 'row')} broke this rule (${percent(rule.failed, rule.evaluated)}).`;
  if (rule.blocks) return `${found} This stops a publish.`;
  return rule.severity === 'critical' && !judgesWhole(rule)
    ? `${found} A publish leaves such rows out.`
    : `${found} This does not stop a publish.`;
}

/** The key, the columns that the rule speaks of, and then others while there is room. */
function columnsFor(rule) {
  const {columns, key} = rule.dataset;
  const words = new Set(rule.description.split(/[^\p{L}\p{N}_]+/u));
  const telling = new Set([...key, ...columns.filter(column => column === rule.column || words.has(column))]);
  return [...new Set([...telling, ...columns])].slice(0, Math.max(COLUMNS_SHOWN, telling.size));
}

function failingRows(rule) {
  const {dataset} = rule;
  const rows = report.samples[dataset.code].filter(row => row.broken.includes(rule.name));
  if (!rows.length) return null;
  const columns = columnsFor(rule);
  const section = h('section.samples');
  function show(shown) {
    const more = () => {
      show(rows);
      section.querySelectorAll('tbody button')[shown.length].focus();
    };
    section.replaceChildren(
      h('h4', 'Failing rows'),
      tableOf('rows', ['Where', ...columns, figureHeading('Rules broken')], shown.map(row =>
        h('tr',
          h('th', {scope: 'row'}, h('button.link', {'aria-haspopup': 'dialog', onclick: () => openRow(dataset, row)}, placeOf(dataset, row))),
          columns.map(column => h(column === rule.column ? 'td.culprit' : 'td', valueOf(row.values[dataset.columns.indexOf(column)]))),
          figure(row.broken.length)))),
      h('p.quiet',
        shown.length < rule.failed && [`Showing ${number(shown.length)} of ${number(rule.failed)}. All are in `, fileLink('failures.csv'), '. '],
        shown.length < rows.length && h('button.link.more', {onclick: more}, `Show ${number(rows.length - shown.length)} more`)));
  }
  show(rows.slice(0, ROWS_AT_FIRST));
  return section;
}

const fileLink = name => h('a', {href: name}, name);
const fact = (term, content) => content != null && content !== false && h('div', h('dt', term), h('dd', content));

function ruleDetails(rule) {
  const {kind, sql, applies, passes, source, uncertainAbove, failedAbove} = rule.definition;
  const code = (label, text) => fact(label, text == null ? null : h('pre', text));
  const tolerance = `Uncertain above ${uncertainAbove}, failed above ${failedAbove}`;
  return h('div.details',
    h('p.consequence', consequenceOf(rule)),
    h('dl.facts',
      fact('Note', rule.note),
      fact(rule.status === 'error' ? 'Reason' : 'Observed', (rule.status === 'error' || judgesWhole(rule)) && valueOf(rule.observed)),
      fact('Tolerance', failedAbove !== '0' && tolerance)),
    failingRows(rule),
    h('div.pair',
      sql != null && h('section.sql', h('h4', 'SQL'), h('dl',
        code(SQL_LABELS[kind] ?? 'This query finds what fails', sql),
        code('It passes when', passes),
        code('It checks only the rows where', applies)),
        source != null && h('details', h('summary', 'The rows that it reads'), h('dl', code('Staged rows, as they would be stored', source)))),
      rule.trend.length > 0 && h('section.history', h('h4', 'Recent runs'),
        tableOf('runs', ['When', 'Status', figureHeading('Failing')], [...rule.trend].reverse().map(run =>
          h('tr', h('td', moment(run.ranAt)), h('td', statusOf(run.status)), h('td.figure', resultOf(rule, run))))))));
}

function openRow(dataset, row) {
  const broken = dataset.rules.filter(rule => row.broken.includes(rule.name));
  const goTo = rule => () => {
    dialog.close();
    reveal(rule);
  };
  const dialog = h('dialog', {
      'aria-labelledby': 'row-title',
      onclose: () => dialog.remove(),
      onclick: event => event.target === dialog && dialog.close(),
    },
    h('div',
      h('header',
        h('div', h('p.eyebrow', dataset.code), h('h2', {id: 'row-title'}, placeOf(dataset, row))),
        h('button.plain', {onclick: () => dialog.close()}, 'Close')),
      h('h3', `This row broke ${count(broken.length, 'rule')}`, dataset.unreported > 0 && ' of those in this report'),
      h('ul.broken', broken.map(rule => h('li', severityOf(rule), h('button.link', {onclick: goTo(rule)}, rule.description)))),
      h('h3', 'Its staged values'),
      h('table.values', h('tbody', dataset.columns.map((column, i) =>
        h('tr', h('th', {scope: 'row'}, column),
          h(broken.some(rule => rule.column === column) ? 'td.culprit' : 'td', valueOf(row.values[i]))))))));
  document.body.append(dialog);
  dialog.showModal();
}
