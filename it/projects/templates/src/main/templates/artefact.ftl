<#include "entity/artefact.ftl">

grant select on ${e.artefact.name} to stewards;
