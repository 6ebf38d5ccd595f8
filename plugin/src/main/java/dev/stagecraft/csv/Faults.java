package dev.stagecraft.csv;

import dev.stagecraft.diagnostic.Diagnostics;
import java.io.IOException;

/** What is wrong with a file's rows. The first faults of each column are listed, and the rest are counted. */
final class Faults {
    private static final int MOST_LISTED = 100;

    private final CsvFile file;
    private final Heading heading;
    private final Diagnostics diagnostics;
    private final long[] ofColumns;
    private long ofRows;
    private long total;

    Faults(CsvFile file, Heading heading, Diagnostics diagnostics) {
        this.file = file;
        this.heading = heading;
        this.diagnostics = diagnostics;
        ofColumns = new long[heading.columns().size()];
    }

    long total() {
        return total;
    }

    /** A bad cell, whose place counts from 0. */
    void cell(int line, int place, String message, String hint) {
        total++;
        if (++ofColumns[place] <= MOST_LISTED) {
            diagnostics.error(file.at(line, place + 1), message, hint);
        }
    }

    /** A row that does not fit the header. */
    void row(int line, String message, String hint) {
        total++;
        if (++ofRows <= MOST_LISTED) {
            diagnostics.error(file.at(line, 1), message, hint);
        }
    }

    /** The row on which the reading had to stop. */
    void unreadable(int line, IOException failure) {
        total++;
        file.report(failure, line, diagnostics);
    }

    void reportUnlisted() {
        for (int place = 0; place < ofColumns.length; place++) {
            unlisted(
                    ofColumns[place],
                    place,
                    "cells under " + BadCell.quote(heading.titles().get(place)) + " are bad");
        }
        unlisted(ofRows, 0, "rows do not fit the header");
    }

    private void unlisted(long count, int place, String what) {
        if (count > MOST_LISTED) {
            diagnostics.error(
                    file.at(heading.line(), place + 1),
                    count + " " + what,
                    "only the first " + MOST_LISTED + " are listed");
        }
    }
}
