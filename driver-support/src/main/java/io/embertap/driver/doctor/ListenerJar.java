package io.embertap.driver.doctor;

import io.embertap.driver.config.Part;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** Tells a whole listener jar from a download that went wrong. */
public final class ListenerJar {
    private ListenerJar() {}

    /** Returns what is wrong with it, or null. */
    public static @Nullable String faultOf(File jar) {
        if (!jar.isFile()) {
            return "there is no such file on this machine";
        }
        try (ZipFile index = new ZipFile(jar);
                ZipInputStream entries =
                        new ZipInputStream(new BufferedInputStream(Files.newInputStream(jar.toPath())))) {
            for (Part part : Part.values()) {
                if (index.getEntry(part.className.replace('.', '/') + ".class") == null) {
                    return "it lacks " + part.className;
                }
            }
            // Only the stream compares checksums, as it passes each entry.
            int whole = 0;
            for (ZipEntry entry = entries.getNextEntry(); entry != null; entry = entries.getNextEntry()) {
                whole++;
            }
            return whole == index.size() ? null : "it is damaged";
        } catch (IOException | IllegalArgumentException e) {
            return jar.canRead() ? "it is damaged or cut off" : "it may not be read";
        }
    }
}
