// The table of rules, with its filters, groups and order.

const RULES_AT_FIRST = 500;

const byText = new Intl.Collator('en', {numeric: true}).compare;
const bySeverity = (a, b) => rank(SEVERITIES, a.severity) - rank(SEVERITIES, b.severity);
const byFailures = (a, b) => b.failed - a.failed;
const ORDERS = {
  Status: (a, b) => b.blocks - a.blocks || rank(STATUSES, a.status) - rank(STATUSES, b.status) || bySeverity(a, b) || byFailures(a, b),
  Rule: (a, b) => byText(a.description, b.description),
  Column: (a, b) => (a.column == null) - (b.column == null) || byText(a.column, b.column),
  Severity: bySeverity,
  Failing: byFailures,
};

// Each gives a rule's group, and the order of the groups if that is not the model's.
const GROUPINGS = {
  Dataset: {title: rule => rule.dataset.code},
  Column: {title: rule => `${rule.dataset.code} › ${rule.column ?? 'no single column'}`},
  Severity: {title: rule => SEVERITIES[rule.severity], order: bySeverity},
  Status: {title: rule => STATUSES[rule.status].label, order: (a, b) => rank(STATUSES, a.status) - rank(STATUSES, b.status)},
  Nothing: {title: () => null},
};

const view = {order: 'Status', reversed: false, most: RULES_AT_FIRST};

function changed() {
  view.most = RULES_AT_FIRST;
  drawRules();
}

const choice = (id, options) => h('select', {id, onchange: changed}, options.map(([value, label]) => h('option', {value}, label)));
const filters = {
  search: h('input', {id: 'search', type: 'search', placeholder: 'Rule, column or note', oninput: changed}),
  status: choice('status', [['', 'All rules'], ['findings', 'With findings'], ['blocks', 'Stopping a publish'],
    ...Object.entries(STATUSES).map(([status, {label}]) => [status, label])]),
  severity: choice('severity', [['', 'Any'], ...Object.entries(SEVERITIES)]),
  dataset: choice('dataset', [['', 'All'], ...datasets.map(({code}) => [code, code])]),
};
const grouping = choice('grouping', Object.keys(GROUPINGS).map(name => [name, name]));
const rulesTable = h('table.rules');
const tally = h('span', {role: 'status'});
const showAll = h('button.link', {onclick: () => ((view.most = Infinity), filterTo({}), filters.search.focus())}, 'Show all');

function matches(rule) {
  const {search, status, severity, dataset} = filters;
  const text = [rule.description, rule.name, rule.column, rule.note, rule.dataset.code].join(' ').toLowerCase();
  return ({'': true, findings: hasFindings(rule), blocks: rule.blocks}[status.value] ?? rule.status === status.value)
    && ['', rule.severity].includes(severity.value)
    && ['', rule.dataset.code].includes(dataset.value)
    && search.value.toLowerCase().split(/\s+/).every(word => text.includes(word));
}

/** Sets these filters, and clears the others. */
function filterTo(values) {
  Object.entries(filters).forEach(([name, control]) => control.value = values[name] ?? '');
  drawRules();
}

/** A rule's row, and the one that it opens to. They are kept, so that an open rule stays open. */
function rowsOf(rule) {
  if (!rule.rows) {
    const details = h('tr.opened', {hidden: ''});
    const button = h('button.toggle', {'aria-expanded': false}, rule.description);
    const toggle = () => {
      if (!details.firstChild) details.append(h('td', {colspan: 6}, ruleDetails(rule)));
      details.hidden = !details.hidden;
      button.setAttribute('aria-expanded', !details.hidden);
    };
    const counted = rule.status !== 'off' && rule.status !== 'error';
    rule.rows = [
      h(`tr.rule.${rule.severity}.${hasFindings(rule) ? 'found' : ''}`, {'data-rule': rule.name, onclick: toggle},
        h('td', statusOf(rule.status), rule.blocks && h('small.stops', 'Stops a publish')),
        h('th', {scope: 'row'}, button, h('small', h('span.of', `${rule.dataset.code} · `), rule.name)),
        h('td', rule.column),
        h('td', severityOf(rule)),
        h('td.figure', counted && resultOf(rule), rule.failed > 0 && !judgesWhole(rule) && h('small', percent(rule.failed, rule.evaluated))),
        h('td.figure', trendOf(rule), counted && h('small', changeOf(rule)))),
      details];
  }
  return rule.rows;
}

function reveal(rule) {
  if (!rule.rows?.[0].isConnected) {
    view.most = Infinity;
    filterTo({dataset: rule.dataset.code});
  }
  const [row, details] = rule.rows;
  if (details.hidden) row.click();
  row.querySelector('button').focus();
}

const sortHeadings = Object.keys(ORDERS).map(order => {
  const sort = () => {
    Object.assign(view, {order, reversed: view.order === order && !view.reversed});
    drawRules();
  };
  return h(order === 'Failing' ? 'th.figure' : 'th', {scope: 'col'}, h('button.sort', {onclick: sort}, order));
});

/** A group's status is that of all its rules, whichever of them the filters show. */
const groupHeading = (title, all) =>
  h('tr.group', h('td', statusOf(worst(all))), h('th', {scope: 'rowgroup', colspan: 5}, h('span.title', title), ' ', h('span.quiet', passedOf(all))));

function passedOf(some) {
  const run = some.filter(rule => rule.status !== 'off');
  return `${number(run.filter(rule => rule.status === 'passed').length)} of ${count(run.length, 'rule')} passed`;
}

function drawRules() {
  const {title, order = () => 0} = GROUPINGS[grouping.value];
  const sorted = (a, b) => (view.reversed ? -1 : 1) * ORDERS[view.order](a, b);
  let drawn = 0;
  [...rulesTable.tBodies].forEach(body => body.remove());
  for (const [name, all] of groupBy([...rules].sort(order), title)) {
    const shown = all.filter(matches).sort(sorted).slice(0, view.most - drawn);
    drawn += shown.length;
    if (shown.length) rulesTable.append(h('tbody', name != null && groupHeading(name, all), shown.map(rowsOf)));
  }
  if (!drawn) rulesTable.append(h('tbody', h('tr', h('td.none', {colspan: 6}, 'No rule matches.'))));
  rulesTable.classList.toggle('mixed', datasets.length > 1 && !['Dataset', 'Column'].includes(grouping.value));
  sortHeadings.forEach(heading => {
    const descending = view.reversed !== (view.order === 'Failing');
    heading.setAttribute('aria-sort', heading.textContent !== view.order ? 'none' : descending ? 'descending' : 'ascending');
  });
  tally.textContent = `Showing ${number(drawn)} of ${count(rules.length, 'rule')}. `;
  showAll.hidden = drawn === rules.length;
}

function rulesSection() {
  const field = (label, control) => h('div', h('label', {for: control.id}, label), control);
  rulesTable.append(h('thead', h('tr', sortHeadings, figureHeading('Trend'))));
  filterTo({status: rules.some(hasFindings) ? 'findings' : ''});
  return h('section', {id: 'rules'},
    h('header', h('h2', 'Rules'), h('p.quiet', tally, showAll)),
    h('div.card',
      h('div.toolbar', {role: 'search'},
        field('Search', filters.search), field('Show', filters.status), field('Severity', filters.severity),
        datasets.length > 1 && field('Dataset', filters.dataset), field('Group by', grouping)),
      h('div.scroll', rulesTable)));
}
