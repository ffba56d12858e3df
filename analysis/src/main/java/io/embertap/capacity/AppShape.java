package io.embertap.capacity;

/**
 * What an app needs in order to work at all: its driver and one executor, each on a group of nodes. On YARN, the driver
 * is the app's master.
 *
 * @param driverClass the priority class that sets its driver's pod apart from its executors', or nothing
 * @param gang whether its scheduler admits the driver only together with an executor
 */
public record AppShape(
        Amounts driver, int driverGroup, Amounts executor, int executorGroup, String driverClass, boolean gang) {

    public static AppShape of(Amounts driver, Amounts executor) {
        return new AppShape(driver, Capacity.ANY_NODE, executor, Capacity.ANY_NODE, "", false);
    }

    /** Whether apps of this shape deadlock at least as readily as those of the other. */
    public boolean covers(AppShape other) {
        return driver.covers(other.driver) && executor.covers(other.executor);
    }
}
