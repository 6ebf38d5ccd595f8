package dev.stagecraft.naming;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Recognises entities across a change of the models, in which any of their names may change. */
public final class Successors {
    private Successors() {}

    /** Each old one that lives on, with what it is now. Those that one identity leaves over are matched by the next. */
    public static <T> Map<T, T> of(List<T> old, List<T> now, List<Function<T, Object>> identities) {
        Map<T, T> successors = new LinkedHashMap<>();
        Set<T> fresh = new LinkedHashSet<>(now);
        for (Function<T, Object> identity : identities) {
            Map<Object, T> candidates = new HashMap<>();
            fresh.forEach(each -> candidates.putIfAbsent(identity.apply(each), each));
            for (T each : old) {
                T successor = successors.containsKey(each) ? null : candidates.remove(identity.apply(each));
                if (successor != null) {
                    fresh.remove(successor);
                    successors.put(each, successor);
                }
            }
        }
        return successors;
    }
}
