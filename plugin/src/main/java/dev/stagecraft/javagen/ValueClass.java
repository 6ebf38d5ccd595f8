package dev.stagecraft.javagen;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.List;
import javax.lang.model.element.Modifier;

/** The type of a row, or of the parameters: a record, or a class with setters where no constructor could take them all. */
final class ValueClass {
    /** A constructor's arguments fill at most this many slots, and a long or a double fills two. */
    private static final int SLOTS = 254;

    private ValueClass() {}

    static TypeSpec of(String name, String description, List<Member> members) {
        int slots = members.stream()
                .mapToInt(member ->
                        member.type().equals(TypeName.LONG) || member.type().equals(TypeName.DOUBLE) ? 2 : 1)
                .sum();
        return slots <= SLOTS ? record(name, description, members) : settable(name, description, members);
    }

    private static TypeSpec record(String name, String description, List<Member> members) {
        MethodSpec.Builder constructor = MethodSpec.constructorBuilder();
        CodeBlock.Builder doc = CodeBlock.builder().add("$L\n\n", JavaText.doc(description));
        for (Member member : members) {
            constructor.addParameter(member.type(), member.name());
            doc.add("@param $L $L\n", member.name(), member.doc());
        }
        return TypeSpec.recordBuilder(name)
                .addJavadoc(doc.build())
                .addModifiers(Modifier.PUBLIC)
                .recordConstructor(constructor.build())
                .build();
    }

    private static TypeSpec settable(String name, String description, List<Member> members) {
        TypeSpec.Builder type = TypeSpec.classBuilder(name)
                .addJavadoc("$L\n", JavaText.doc(description))
                .addModifiers(Modifier.PUBLIC, Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addJavadoc("Every value is null at first.\n")
                        .addModifiers(Modifier.PUBLIC)
                        .build());
        for (Member member : members) {
            TypeName boxed = member.type().box();
            type.addField(boxed, member.name(), Modifier.PRIVATE)
                    .addMethod(MethodSpec.methodBuilder(member.name())
                            .addJavadoc("Gives one value.\n\n@return $L\n", member.doc())
                            .addModifiers(Modifier.PUBLIC)
                            .returns(boxed)
                            .addStatement("return $L", member.name())
                            .build())
                    .addMethod(MethodSpec.methodBuilder(member.name())
                            .addJavadoc("Sets one value.\n\n@param value $L\n@return this\n", member.doc())
                            .addModifiers(Modifier.PUBLIC)
                            .addParameter(member.type(), "value")
                            .returns(ClassName.get("", name))
                            .addStatement("this.$L = value", member.name())
                            .addStatement("return this")
                            .build());
        }
        return type.build();
    }
}
