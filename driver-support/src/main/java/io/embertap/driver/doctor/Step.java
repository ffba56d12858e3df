package io.embertap.driver.doctor;

/** The checks, in their order. */
enum Step {
    SETTINGS("settings"),
    NAMES("name resolution"),
    CONNECTION("connection"),
    TLS("TLS"),
    AUTHENTICATION("authentication"),
    ADVERTISED("advertised listeners"),
    TOPICS("topics and rights"),
    SERVICE("service"),
    ROUND_TRIP("round trip");

    final String title;

    Step(String title) {
        this.title = title;
    }
}
