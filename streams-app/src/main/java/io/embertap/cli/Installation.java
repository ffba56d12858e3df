package io.embertap.cli;

import io.embertap.startup.SetupException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files around the running program: an unpacked release, or a checkout that has been built. */
final class Installation {
    private Installation() {}

    static Path listenerJar() {
        try {
            Path ownJar = Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path released = ownJar.resolveSibling("listener/embertap-listener.jar");
            return Files.exists(released)
                    ? released
                    : ownJar.resolveSibling("../../listener/target/embertap-listener.jar")
                            .normalize();
        } catch (URISyntaxException e) {
            throw new SetupException("cannot tell where Embertap is installed", e);
        }
    }
}
