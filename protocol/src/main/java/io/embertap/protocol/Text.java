package io.embertap.protocol;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Says what a text field of an event holds, and so how much of it may leave the driver. Each one needs it. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Text {
    Kind value();

    /** What a text is. */
    enum Kind {
        /** Made by Spark, the cluster, a compiler or Embertap. */
        ID,
        /** Given for Embertap's sake, such as the owner to page. It may be an e-mail address. */
        LABEL,
        /** What an app or one of its parts goes by. */
        NAME,
        /** An author's words, a call site, or the statement that is being run. */
        DESCRIPTION,
        /** A path or a table. */
        PATH,
        /** A plan node's name, which can go on to hold a path or a query. */
        OPERATOR,
        /** An exception's text, or the reason for a loss. */
        ERROR,
        /** Anything that may quote data. */
        PROSE,
        /** Spark's settings, by key. */
        SETTINGS
    }
}
