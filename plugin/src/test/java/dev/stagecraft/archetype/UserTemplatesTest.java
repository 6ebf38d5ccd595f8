package dev.stagecraft.archetype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.generate.Pipeline;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.plan.Stamp;
import dev.stagecraft.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserTemplatesTest {
    @TempDir
    Path models;

    @TempDir
    Path templates;

    @BeforeEach
    void model() {
        Project.of(models, """
                {entity: item, component: shop, key: sku, columns: {sku: text}, artefact: true}
                ---
                {dataset: shop.items, entity: item}
                """);
    }

    private void declare(String attributes, String body) throws IOException {
        Files.writeString(templates.resolve("note.ftl"), "<#ftl attributes={" + attributes + "}>\n" + body);
    }

    @Test
    void aDatasetFillsEveryPlaceholder() throws IOException {
        declare("'scope': 'dataset', 'path': '{component}/{entity}/{artefact}/{dataset}.md'", "${dataset.code}");
        assertThat(Pipeline.run(models, templates).sql())
                .filteredOn(file -> file.archetype().equals("note"))
                .singleElement()
                .satisfies(file -> {
                    assertThat(file.path()).isEqualTo("shop/shop_items/dq_items_artefact/shop_items.md");
                    assertThat(file.text()).startsWith("<!-- Generated").endsWith(" -->\n\nshop.items\n");
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'path': '../a.md'                        | x        | '../a.md' is no path inside the SQL folder
            'path': '{entity}.md'                    | x        | '{entity}.md' is no path inside the SQL folder
            'path': 'a.md', 'scope': 'entities'      | x        | unknown scope 'entities'
            'path': 'a.md', 'entry': 'creat'         | x        | unknown entry point 'creat'
            'scope': 'entity'                        | x        | overrides no archetype
            'path': 'Create.sql'                     | x        | both need the name create.sql
            'path': 'a.md'                           | <#if>    | note.ftl:2:2: the template cannot be parsed
            'path': 'a.md'                           | ${stamp} | note.ftl:2:3: the template failed
            """)
    void aFaultIsNamed(String attributes, String body, String message) throws IOException {
        declare(attributes, body);
        assertThatThrownBy(() -> Pipeline.run(models, templates))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    @Test
    void theStampCoversWhatAnOverrideAdds() throws IOException {
        Model model = Pipeline.model(models);
        EntityId item = new EntityId("shop", "item");
        Files.writeString(templates.resolve("rules.ftl"), "<#include 'entity/rules.ftl'>\nselect 1;");

        Stamp plain = Pipeline.stamps(model, null, Set.of(item)).get(item);
        Stamp overridden = Pipeline.stamps(model, templates, Set.of(item)).get(item);
        assertThat(overridden.shape()).isEqualTo(plain.shape());
        assertThat(overridden.sql()).isNotEqualTo(plain.sql());
        assertThat(Pipeline.run(models, templates).sql())
                .anyMatch(file -> file.text().contains(overridden.sql()));
    }
}
