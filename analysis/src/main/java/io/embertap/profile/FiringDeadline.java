package io.embertap.profile;

/** Keeps a wrong result firing for a set time after the latest news of it. */
public final class FiringDeadline {
    private boolean renewed;
    private long until;

    public void renew() {
        renewed = true;
    }

    /** The time counts from when the rules see the news, so that one found while catching up still pages. */
    public boolean start(long end) {
        boolean started = renewed;
        until = started ? end : until;
        renewed = false;
        return started;
    }

    public boolean fires(long now) {
        return now < until;
    }
}
