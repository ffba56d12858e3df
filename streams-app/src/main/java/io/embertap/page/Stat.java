package io.embertap.page;

/** One figure at the head of a page or a section. Its tone is a class of the style sheet. */
public record Stat(String label, String value, String note, String tone) {
    Stat(String label, String value, String note) {
        this(label, value, note, "");
    }
}
