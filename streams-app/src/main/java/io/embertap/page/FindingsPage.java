package io.embertap.page;

import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Slice;

/** Every finding that is kept: the firing ones, then the resolved, newest first. */
public final class FindingsPage {
    private static final int SIZE = 50;
    private static final int MAX_NAMES = 4;

    public final FleetFilter filter;
    public final String type;
    public final String severity;
    public final Choices choices;
    public final Slice<Finding> findings;
    private final Fleet fleet;

    /** The filter's state is here that of the findings. */
    public FindingsPage(Fleet fleet, FleetFilter filter, String type, String severity, String cursor) {
        this.fleet = fleet;
        this.filter = filter;
        this.type = type;
        this.severity = severity;
        choices = Choices.of(fleet.apps().all(any -> true), filter);
        findings = fleet.findings()
                .page(
                        finding -> fits(type, finding.type())
                                && fits(severity, PageFormat.word(finding.severity()))
                                && fits(filter.state(), PageFormat.word(finding.state()))
                                && filter.admits(finding, fleet),
                        cursor,
                        SIZE);
    }

    public Address address(Frame frame) {
        return filter.at(frame.root() + "findings").with("type", type).with("severity", severity);
    }

    public String names(Finding finding) {
        return fleet.appNames(finding, MAX_NAMES);
    }

    private static boolean fits(String wanted, String value) {
        return wanted.isEmpty() || wanted.equals(value);
    }
}
