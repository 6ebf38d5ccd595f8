package dev.stagecraft.output;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PackerTest {
    @Test
    void filesPastTheRoomAreDeflatedAndStayEqual() {
        String text = "select 'é€😀';\n".repeat(1000);
        GeneratedFile file = new GeneratedFile("a.sql", "table", "shop", "item", text);
        Packer packer = new Packer(file.content().length());

        assertThat(packer.pack(file)).isSameAs(file);
        GeneratedFile packed = packer.pack(file);
        assertThat(packed).isNotSameAs(file).isEqualTo(file).hasSameHashCodeAs(file);
        assertThat(packed.text()).isEqualTo(text);
    }
}
