<#assign model = plan.model>
<#if model.datasets?has_content>
<#assign statements>
begin
<#list model.datasets as dataset>
<#assign given = {"catalogue": dataset.catalogue!"", "version": dataset.version!"", "source": dataset.source!"",
    "description": dataset.description!"", "licence": dataset.licence!"", "as_of": "${dataset.asOf!}"}>
    perform ${dq}datasets_upsert_fn(${wrap([sql.literal(dataset.code), sql.literal(plan.entity(dataset.entity).names.artefactType)]
        + given?keys?filter(name -> given[name] != "")?map(name -> "p_${name} => ${sql.literal(given[name])}"), 8)});
</#list>
<#if plan.seeds?has_content>
    perform ${dq}lock_datasets_fn(array(select id from ${dq}datasets_tbl where code in (
        ${wrap(model.datasets?filter(dataset -> plan.seeds[dataset.code]??)?map(dataset -> sql.literal(dataset.code)), 8)})));
</#if>

    delete from ${dq}dataset_dependencies_tbl where dataset_id in (select id from ${dq}datasets_tbl where code in (
        ${wrap(model.datasets?map(dataset -> sql.literal(dataset.code)), 8)}));
<#list model.datasets as dataset><#list dataset.dependsOn as dependency>
    perform ${dq}dataset_dependencies_upsert_fn(${sql.literal(dataset.code)}, ${sql.literal(dependency)});
</#list></#list>
<#list model.bundles as bundle>
<#assign code = sql.literal(bundle.code)>

    perform ${dq}dataset_bundles_upsert_fn(${code}, ${sql.literal(bundle.description)}, ${bundle.system});
    delete from ${dq}dataset_bundle_members_tbl where bundle_code = ${code};
<#list bundle.members as member>
    perform ${dq}dataset_bundle_members_upsert_fn(${code}, ${sql.literal(member.dataset)}, ${member?counter}<#if member.optional>, p_optional => true</#if>);
</#list>
</#list>
end
</#assign>
do ${sql.dollarQuoted("\n" + statements)};
</#if>
