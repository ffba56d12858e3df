package io.embertap.system;

import java.lang.reflect.Field;
import java.net.InetAddress;
import java.util.List;

/** Runs a main class in a JVM whose wildcard address is loopback, for a server that has no setting for its address. */
public final class LoopbackOnly {
    static final List<String> JVM_OPTIONS =
            List.of("--add-opens=java.base/java.net=ALL-UNNAMED", "-Djava.net.preferIPv4Stack=true");

    private LoopbackOnly() {}

    public static void main(String[] mainClass) throws ReflectiveOperationException {
        Object addresses = field(InetAddress.class, "impl").get(null);
        field(addresses.getClass(), "anyLocalAddress").set(addresses, InetAddress.getLoopbackAddress());
        Class.forName(mainClass[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
