<#assign scenario = plan.scenario(entity)>
-- Tests ${names.publishFunction.name} with pgTAP, and leaves the database as it was.
begin;
set local client_encoding = 'UTF8';

${scenario.fixture}
<#if scenario.skips>
create function pg_temp.skipped(variadic p_needs text[]) returns text
return (select skip(reason, 1) from pg_temp.obstacle(variadic p_needs) reason where reason is not null);
</#if>

select plan(${scenario.steps?size});
<#list scenario.steps as step>
<#if step.needs?has_content>
select coalesce(pg_temp.skipped(${step.needs?map(need -> sql.literal(need))?join(", ")}),
       ${step.tap});
<#else>
select ${step.tap};
</#if>
</#list>
select * from finish();
rollback;
