package dev.stagecraft.resolve.field;

import java.util.List;

/** The keys that each kind of map in a model file takes. */
public enum Vocabulary {
    SETTINGS("product schema system_tenant java_package grants defaults registry audit"),
    DEFAULTS("tenant history"),
    REGISTRY("table where"),
    ENTITY("entity component plural description key columns tenant history checks indexes unique examples store"
            + " artefact publish rules suites"),
    COLUMN("type nullable default default_sql description unique renamed_from references generated"),
    STAGED_COLUMN("type nullable default default_sql description renamed_from"),
    PARAMETER("type nullable default description"),
    REFERENCE("entity table to shared open_end"),
    STORE("table open_end triggers version audit time_zone allow_cascade"),
    ARTEFACT("columns key checks indexes lenient terminal"),
    ARTEFACT_INDEX("columns unique"),
    PUBLISH("params scope values replace_scope system_only on_invalid where ignore_changes also body function"),
    ALSO("entity values where distinct each rows"),
    VALUE("sql lookup match shared on_missing"),
    AUDIT_VALUE("sql"),
    DATASET("dataset entity catalogue version source description licence as_of file encoding date_format decimal"
            + " quote depends_on"),
    BUNDLE("bundle description system datasets"),
    MEMBER("dataset optional"),
    /** The keys that every rule takes, beside those of its type. */
    COMMON("description note severity enabled when thresholds tier"),
    THRESHOLDS("uncertain failed"),
    TEMPLATE_USE("template column columns " + COMMON.keys),
    TEMPLATE("template description rule rules"),
    ENUMERATION("enumeration description values");

    private final String keys;

    Vocabulary(String keys) {
        this.keys = keys;
    }

    public List<String> keys() {
        return List.of(keys.split(" "));
    }
}
