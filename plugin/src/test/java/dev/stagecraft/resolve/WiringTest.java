package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bundle's datasets must depend on those that write their parents. */
class WiringTest {
    private static final String MODEL = """
            {entity: tag, component: shop, key: tag, columns: {tag: text}, artefact: true}
            ---
            entity: item
            component: shop
            key: code
            columns: {code: text, offer: {type: text, nullable: true%s}}
            artefact: {columns: {code: text, tag: text, offer: text}}
            publish: {also: [{entity: tag, distinct: true}]}
            ---
            {entity: offer, component: shop, key: code, columns: {code: text, tag: {type: text, references: tag}}, artefact: true}
            ---
            {dataset: items, entity: item}
            ---
            {dataset: tags, entity: tag}
            ---
            {dataset: offers, entity: offer, depends_on: [%s]}
            ---
            {bundle: all, datasets: [offers, %s]}
            """;

    @TempDir
    Path folder;

    @Test
    void aParentMayBeAFurtherTarget() {
        assertThat(Project.of(folder, MODEL.formatted("", "", "items")).errors())
                .contains("dataset 'offers' refers to 'tag'", "add 'depends_on: [items]'");
        assertThatNoException().isThrownBy(Project.of(folder, MODEL.formatted("", "items", "items, tags"))::generate);
    }

    @Test
    void datasetsThatReferToEachOtherNeedNoOrder() {
        assertThatNoException()
                .isThrownBy(Project.of(folder, MODEL.formatted(", references: offer", "", "items"))::generate);
    }
}
