package io.embertap.protocol;

/** The run began, at the start time in its {@link RunKey}. */
public final class ApplicationStart implements Event {
    public AppInfo app = new AppInfo();
}
