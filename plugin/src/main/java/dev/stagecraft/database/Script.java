package dev.stagecraft.database;

import dev.stagecraft.diagnostic.Diagnostics;
import dev.stagecraft.diagnostic.Refusal;
import dev.stagecraft.diagnostic.Source;
import dev.stagecraft.output.Content;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

/** A file of plain SQL, under the name that messages give it. */
public record Script(String name, Content content) {
    /** The driver holds several copies of a statement's text, so a larger script is streamed. A user's file is never larger. */
    private static final int MAX_INLINE_BYTES = 8 << 20;

    /** The error is raised anew, because its context would quote the whole script. */
    private static final String EXECUTE_UPLOADED = """
            do $$
            declare
                v_detail text;
                v_hint text;
            begin
                execute current_setting('stagecraft.script');
                perform set_config('stagecraft.script', '', true);
            exception when others then
                get stacked diagnostics v_detail = pg_exception_detail, v_hint = pg_exception_hint;
                raise using errcode = sqlstate, message = concat_ws(E'\\n', sqlerrm, nullif(v_detail, ''), nullif(v_hint, ''));
            end $$""";

    public Script(String name, String text) {
        this(name, new Content(text));
    }

    public String text() {
        return content.toString();
    }

    public static Script read(Path file) {
        Diagnostics diagnostics = new Diagnostics();
        Optional<Source> source = Source.read(file, file.toString(), diagnostics);
        diagnostics.refuseOnErrors();
        return new Script(file.toString(), source.orElseThrow().text());
    }

    /** Runs it within the caller's transaction. A failure names this file. */
    public void run(Session session) {
        try {
            if (content.length() <= MAX_INLINE_BYTES) {
                session.execute(text());
            } else {
                session.executeWithContent(
                        "select set_config('stagecraft.script', convert_from(?, 'UTF8'), true) is null", content);
                session.execute(EXECUTE_UPLOADED);
            }
        } catch (SQLException e) {
            throw new Refusal(name + ": " + new ServerError(e));
        }
    }
}
