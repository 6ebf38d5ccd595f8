package dev.stagecraft.resolve.rules;

import dev.stagecraft.model.Rule.Threshold;
import dev.stagecraft.resolve.field.Field;
import dev.stagecraft.resolve.field.Fields;
import dev.stagecraft.resolve.field.Vocabulary;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** The two limits of a rule. */
record Thresholds(Threshold uncertain, Threshold failed) {
    static final Thresholds NONE = new Thresholds(Threshold.NONE, Threshold.NONE);

    private static final BigDecimal ALL = BigDecimal.valueOf(100);
    private static final Pattern WRITTEN = Pattern.compile("(\\d{1,15})|(\\d{1,3}(?:\\.\\d{1,20})?|\\.\\d{1,20}) ?%");

    /** Reads {@code {uncertain: 1%, failed: 5%}}, or one value for both. */
    static Thresholds read(Field field) {
        if (!field.isMap()) {
            return one(field).map(both -> new Thresholds(both, both)).orElse(NONE);
        }
        Fields fields = Fields.of(field, Vocabulary.THRESHOLDS);
        Threshold uncertain = fields.get("uncertain").flatMap(Thresholds::one).orElse(Threshold.NONE);
        Optional<Threshold> given = fields.get("failed").flatMap(Thresholds::one);
        Threshold failed = given.orElse(Threshold.NONE);
        boolean comparable = uncertain.percent() == failed.percent() || failed.isZero();
        if (comparable
                && given.isPresent() == fields.has("failed")
                && uncertain.amount().compareTo(failed.amount()) > 0) {
            field.error(
                    "'uncertain' (" + uncertain + ") is above 'failed' (" + failed + ")",
                    "give 'failed' a value of at least " + uncertain);
        }
        return new Thresholds(uncertain, failed);
    }

    private static Optional<Threshold> one(Field field) {
        return field.as(
                "threshold",
                "write a number of rows, such as 10, or a share up to 100%, such as 0.5%",
                text -> Optional.of(text)
                        .filter(WRITTEN.asMatchPredicate())
                        .map(written -> new Threshold(
                                new BigDecimal(written.replace("%", "").strip()), written.endsWith("%")))
                        .filter(limit -> !limit.percent() || limit.amount().compareTo(ALL) <= 0));
    }
}
