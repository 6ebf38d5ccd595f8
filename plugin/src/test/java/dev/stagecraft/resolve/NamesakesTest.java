package dev.stagecraft.resolve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stagecraft.model.Check;
import dev.stagecraft.model.Dataset;
import dev.stagecraft.model.EntityId;
import dev.stagecraft.model.Model;
import dev.stagecraft.testing.Project;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which of several entities of one name a model means. */
class NamesakesTest {
    private static final String TAGS = """
            {entity: tag, component: blog, key: name, columns: {name: text}, artefact: true}
            ---
            {entity: tag, plural: shop_tags, component: shop, key: name, columns: {name: text}, artefact: %s}
            ---
            """;

    @TempDir
    Path folder;

    @Test
    void aDatasetMustSayWhichOnlyIfSeveralAreStaged() {
        String dataset = "{dataset: tags, entity: tag}";
        assertThat(Project.of(folder, TAGS.formatted(true) + dataset).errors()).contains("write blog.tag or shop.tag");
        assertThat(Project.of(folder, TAGS.formatted(false) + dataset)
                        .generate()
                        .model()
                        .datasets())
                .extracting(Dataset::entity)
                .containsExactly(new EntityId("blog", "tag"));
    }

    @Test
    void aRuleMeansTheOneInItsOwnComponent() {
        Model model = Project.of(folder, TAGS.formatted(true) + """
                {entity: item, component: shop, key: name, columns: {name: text}, artefact: true,
                 rules: {tagged: {type: has_children, entity: tag, match: {name: name}}}}
                """).generate().model();
        Check check = model.entity(new EntityId("shop", "item")).rules().get(0).check();
        assertThat(((Check.Family) check).entity()).isEqualTo(new EntityId("shop", "tag"));
    }
}
