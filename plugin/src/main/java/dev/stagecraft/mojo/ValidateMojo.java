package dev.stagecraft.mojo;

import dev.stagecraft.database.gate.Gate;
import dev.stagecraft.database.gate.Outcome;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.report.Table;
import java.sql.SQLException;
import java.util.stream.Collectors;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs the rules on a dataset or a bundle, and reports. It fails on results that would stop a publish. */
@Mojo(name = "validate", threadSafe = true)
public final class ValidateMojo extends GateMojo {
    /** Reports this rule only. */
    @Parameter(property = "stagecraft.rule")
    private @Nullable String rule;

    @Override
    Outcome call(Gate gate) throws SQLException {
        return gate.validate(rule);
    }

    @Override
    void conclude(Outcome outcome) {
        String code = outcome.request().code();
        if (outcome.blocking() > 0) {
            throw new Refusal(code + " failed validation: " + Table.count(outcome.blocking(), "rule")
                    + " would stop a publish."
                    + outcome.getPredictedRefusals().stream()
                            .map(refusal -> "\n    " + refusal)
                            .collect(Collectors.joining()));
        }
        getLog().info("Validated " + code + ": " + (rule == null ? "no rule would" : rule + " would not")
                + " stop a publish");
    }
}
