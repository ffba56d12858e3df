package io.embertap.compatibility;

import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.embertap.analysis.store.Table;
import io.embertap.profile.Comparison;
import io.embertap.profile.ResultSample;
import io.embertap.tuning.history.RunCosts;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.TreeMap;
import org.junit.platform.commons.support.ReflectionSupport;

/** The class of each table's rows, and of each internal topic's records. */
public final class StoredTypes {
    private StoredTypes() {}

    public static Map<String, Class<?>> byName() throws Exception {
        Map<String, Class<?>> types = new TreeMap<>(Map.of(
                "service-demand-v1", Class.forName("io.embertap.topology.ClusterMessage"),
                "service-results-v1", ResultSample.class,
                "service-comparisons-v1", Comparison.class,
                "service-workloads-v1", RunCosts.class));
        for (JavaField field : new ClassFileImporter()
                .importPackages("io.embertap.analysis").stream()
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> field.getRawType().isEquivalentTo(Table.class)
                                && Modifier.isStatic(field.reflect().getModifiers()))
                        .toList()) {
            Table<?> table = (Table<?>)
                    ReflectionSupport.tryToReadFieldValue(field.reflect(), null).get();
            types.put(table.name(), table.type());
        }
        return types;
    }
}
